export { LoginPage as default } from "@/components/auth/login-page";

export const metadata = { title: "Sign in" };
