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
  return (
    <>
      <PageHeader title="Settings" />
      <PageBody>
        <PageTabs
          look="side"
          tabs={[
            { id: "defaults", label: "Defaults", content: <SettingsForm />, keepOnceOpened: true },
            { id: "mine", label: "My defaults", content: <SettingsForm isPersonal />, keepOnceOpened: true },
            { id: "prompt", label: "Prompt", content: <TemplateEditor />, keepOnceOpened: true },
            { id: "notifications", label: "Notifications", content: <NotificationSettings /> },
            { id: "theme", label: "Theme", content: <ThemeSettings /> },
            ...(isAdmin ? [{ id: "data", label: "Data", content: <DataSettings /> }] : []),
          ]}
        />
      </PageBody>
    </>
  );
}
