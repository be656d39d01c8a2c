"use client";

import { PageBody, PageHeader } from "@/components/common/page-header";
import { PageTabs } from "@/components/common/page-tabs";
import { useMe } from "@/lib/use-may";
import { SignInMethods } from "./sign-in-methods";
import { Tokens } from "./tokens";

export function AccountPage() {
  return (
    <>
      <PageHeader title="Account">
        <span className="truncate text-muted-foreground">{useMe()?.email}</span>
      </PageHeader>
      <PageBody className="pt-1 md:pt-3">
        <PageTabs
          tabs={[
            { id: "tokens", label: "Tokens", content: <Tokens /> },
            { id: "sign-in", label: "Sign-in", content: <SignInMethods /> },
          ]}
        />
      </PageBody>
    </>
  );
}
