export { HomePage as default } from "@/components/home/home-page";

export const metadata = { title: "Home" };
