export { AccountPage as default } from "@/components/account/account-page";

export const metadata = { title: "Account" };
