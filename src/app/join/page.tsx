export { JoinPage as default } from "@/components/auth/join-page";

export const metadata = { title: "Welcome" };
