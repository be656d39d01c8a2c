import { UserError } from "@/core/errors";
import type { SettingSources, Settings } from "@/core/settings";
import { isReadOnly, type Workflow } from "@/core/workflow/schema";
import { publishes } from "@/core/workflow/settings";
import type { Project } from "../database/generated/client";
import type { Hub } from "../hub/hub";
import { readPromptFile } from "./prompt-files";

export interface Facts {
  workflow: Workflow;
  project: Project;
  hub: Hub;
  base: string;
  settings: Settings;
  sources: SettingSources;
}

/** Why nothing that this run lands may be pushed anywhere; null if it may. */
export async function whyNotPush({ hub, base, settings }: Facts): Promise<string | null> {
  if (!settings.checks?.some(({ advisory, paths }) => !advisory && !paths?.length))
    return "Pushing is only for checked commits, and the run has no check that every commit must pass.";
  const attributes = await hub.readText(await hub.treeOf(base), ".gitattributes");
  return attributes?.includes("filter=lfs") ? "The content of Git LFS files would not be pushed." : null;
}

async function whyNotPublish(facts: Facts): Promise<string | null> {
  const { workflow, project } = facts;
  if (!workflow.mainBranch)
    return `The workflow ${workflow.id} does not follow the main branch, as a prompt mode does.`;
  return project.sourceKind === "upload" ? "The server cannot reach this project's repository." : whyNotPush(facts);
}

/** Fits the settings to the workflow, refuses what cannot work with it, and answers with notices. */
export async function fitToWorkflow(facts: Facts): Promise<(string | false)[]> {
  const { workflow, project, hub, base, settings, sources } = facts;
  const isAskedFor = (["push", "landOnMain", "tag"] as const).some((name) => settings[name] && sources[name] === "run");
  if (isAskedFor || (workflow.mainBranch && publishes(settings))) {
    const why = await whyNotPublish(facts);
    if (why) throw new UserError("bad_input", `Pushing, landing on the main branch and tags are not possible. ${why}`);
  }
  if (workflow.routes) return [];
  settings.parallel = 1;
  settings.maxIterations ??= workflow.maxIterations;
  if (isReadOnly(workflow)) settings.checks = [];
  for (const { promptFile } of Object.values(workflow.steps)) {
    if (promptFile) await readPromptFile(project, hub, promptFile, [base]);
  }
  return [
    settings.review && !isReadOnly(workflow) && "The review setting is for a PRD's stories, and does not apply here.",
    workflow.mainBranch !== null &&
      project.sourceKind === "upload" &&
      "The server cannot reach this project's repository, so the run does not follow the main branch.",
  ];
}
