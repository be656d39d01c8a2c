"use client";

import { PageBody, PageHeader } from "@/components/common/page-header";
import { PageTabs } from "@/components/common/page-tabs";
import { DataSettings } from "@/components/data/data-settings";
import { NotificationSettings } from "@/components/notify/notification-settings";
import { TemplateEditor } from "@/components/template/template-editor";
import { ThemeSettings } from "@/components/theme/theme-settings";
import { useMay } from "@/lib/use-may";
import { SettingsForm } from "./settings-form";

export function SettingsPage() {
  const isAdmin = useMay("server:configure");
  const defaults = (
    <>
      <p className="-mb-3 text-muted-foreground">
        These hold for every project, unless a person, the project or a run says otherwise.
      </p>
      <SettingsForm />
    </>
  );
  const mine = (
    <>
      <p className="-mb-3 text-muted-foreground">
        These hold for the runs that you start, unless the project or the run says otherwise.
      </p>
      <SettingsForm isPersonal />
    </>
  );
  return (
    <>
      <PageHeader title="Settings" />
      <PageBody className="max-w-4xl pt-1 md:pt-3">
        <PageTabs
          tabs={[
            { id: "defaults", label: "Defaults", content: defaults, keepMounted: true },
            { id: "mine", label: "Mine", content: mine },
            { id: "prompt", label: "Prompt", content: <TemplateEditor />, keepOnceOpened: true },
            { id: "theme", label: "Theme", content: <ThemeSettings /> },
            { id: "notifications", label: "Notifications", content: <NotificationSettings /> },
            ...(isAdmin ? [{ id: "data", label: "Data", content: <DataSettings /> }] : []),
          ]}
        />
      </PageBody>
    </>
  );
}
