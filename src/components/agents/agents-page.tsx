"use client";

import { PageBody, PageHeader } from "@/components/common/page-header";
import { PageTabs } from "@/components/common/page-tabs";
import { Credentials } from "./credentials";
import { Installed } from "./installed";
import { Prices } from "./prices";
import { Profiles } from "./profiles";

export function AgentsPage() {
  const profiles = (
    <>
      <Credentials />
      <Profiles />
    </>
  );
  return (
    <>
      <PageHeader title="Agents" />
      <PageBody className="pt-1 md:pt-3">
        <PageTabs
          tabs={[
            { id: "profiles", label: "Credentials and profiles", content: profiles },
            { id: "installed", label: "Installed", content: <Installed /> },
            { id: "prices", label: "Prices", content: <Prices /> },
          ]}
        />
      </PageBody>
    </>
  );
}
