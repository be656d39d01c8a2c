export { SetupPage as default } from "@/components/auth/setup-page";

export const metadata = { title: "Set up" };
