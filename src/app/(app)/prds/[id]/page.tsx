export { PrdPage as default } from "@/components/prd/prd-page";

export const metadata = { title: "PRD" };
