import { UserError } from "@/core/errors";
import type { Settings } from "@/core/settings";
import { isReadOnly, type Workflow } from "@/core/workflow/schema";
import { may } from "../auth/actor";
import type { Project } from "../database/generated/client";
import type { Context } from "../operation";
import { loadMaintainedSettings } from "./effective-settings";

/** Only a story loop has a review, and one from a member's own file could word it to pass anything. */
export async function authorizeWorkflow(
  context: Context,
  { project, workflow, settings }: { project: Project; workflow: Workflow; settings: Settings },
): Promise<void> {
  const isReviewed = workflow.routes !== null && workflow.origin.kind !== "file";
  if (!settings.review || isReviewed || isReadOnly(workflow)) return;
  if (may(context.actor, "project:configure", project.id)) return;
  if (!(await loadMaintainedSettings(context, project)).review) return;
  const fix = "Run a PRD with one of the project's workflows.";
  throw new UserError(
    "forbidden",
    `This project's work is reviewed. It takes a maintainer to run ${workflow.id}. ${fix}`,
  );
}
