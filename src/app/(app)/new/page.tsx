export { NewRunPage as default } from "@/components/new-run/new-run-page";

export const metadata = { title: "New run" };
