export { AuditPage as default } from "@/components/audit/audit-page";

export const metadata = { title: "Audit" };
