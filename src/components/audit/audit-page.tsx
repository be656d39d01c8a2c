"use client";

import { PageBody, PageHeader } from "@/components/common/page-header";
import { AuditLog } from "./audit-log";

export function AuditPage() {
  return (
    <>
      <PageHeader title="Audit" />
      <PageBody>
        <AuditLog />
      </PageBody>
    </>
  );
}
