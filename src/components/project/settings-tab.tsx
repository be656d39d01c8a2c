import { PageTabs, type Tab } from "@/components/common/page-tabs";
import { ForgeConnection } from "@/components/forge/forge-connection";
import { Members } from "@/components/people/members";
import { SettingsForm } from "@/components/settings/settings-form";
import { TemplateEditor } from "@/components/template/template-editor";
import { Automation } from "@/components/trigger/triggers";
import type { RouterOutputs } from "@/lib/trpc";
import { Budget } from "./budget";
import { RemoteAccess } from "./credential";
import { ManageProject } from "./manage-project";
import { ProjectTest } from "./project-test";
import { SecretFiles } from "./secret-files";
import { Variables } from "./variables";

/** All that is set up once and then left alone, behind one tab. */
export function settingsTab(project: RouterOutputs["project"]["get"]): Tab {
  const projectId = project.id;
  const sections: [Tab, ...Tab[]] = [
    { id: "settings", label: "Defaults", content: <SettingsForm projectId={projectId} />, keepOnceOpened: true },
    { id: "prompt", label: "Prompt", content: <TemplateEditor projectId={projectId} />, keepOnceOpened: true },
    {
      id: "variables",
      label: "Variables",
      content: (
        <>
          <Variables projectId={projectId} />
          <SecretFiles projectId={projectId} />
        </>
      ),
    },
    { id: "test", label: "Test", content: <ProjectTest projectId={projectId} /> },
    { id: "budget", label: "Budget", content: <Budget projectId={projectId} /> },
    { id: "automation", label: "Automation", content: <Automation projectId={projectId} /> },
    { id: "members", label: "Members", content: <Members projectId={projectId} /> },
    {
      id: "repository",
      label: "Repository",
      content: (
        <>
          <ForgeConnection projectId={projectId} />
          {project.sourceKind === "url" && <RemoteAccess project={project} />}
          <ManageProject project={project} />
        </>
      ),
    },
  ];
  return {
    id: "settings",
    label: "Settings",
    content: <PageTabs look="side" tabs={sections} />,
    holds: sections,
    keepOnceOpened: true,
  };
}
