export { PhonePage as default } from "@/components/push/phone-page";

export const metadata = { title: "Open on phone" };
