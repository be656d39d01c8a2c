export { AuthorizePage as default } from "@/components/account/authorize-page";

export const metadata = { title: "Sign in a command" };
