import { UserError } from "@/core/errors";
import { repositoryPage } from "@/core/forge/address";
import { isReadOnly } from "@/core/workflow/schema";
import type { Transaction } from "../database/client";
import type { Project } from "../database/generated/client";
import { findConnection } from "../forge/connection";
import type { Context } from "../operation";
import { authorizeBranch } from "../run/authorize-push";
import { type Facts, whyNotPush } from "../workflow/standing-settings";
import { forgeRemote, readTips } from "./branches";

/**
 * Settles whether a new run has a pull request, and answers with notices. One that was asked for this very run is
 * refused if it cannot be had. One that the project asks of every run is left out.
 */
export async function fitPullRequest(context: Context, facts: Facts, branch: string): Promise<string[]> {
  const { project, hub, workflow, settings, sources } = facts;
  if (isReadOnly(workflow)) settings.pullRequest = false;
  if (!settings.pullRequest) return [];
  const connection = await findConnection(context, project.id);
  const why = !connection
    ? "The project is connected to no forge."
    : settings.landOnMain && workflow.mainBranch
      ? "The run lands on the main branch itself."
      : await whyNotPush(facts);
  if (why || !connection) {
    if (sources.pullRequest === "run") throw new UserError("bad_input", `A pull request is not possible. ${why}`);
    settings.pullRequest = false;
    return [`There will be no pull request. ${why}`];
  }
  const base = settings.baseBranch ?? project.defaultBranch;
  if (branch === base) throw new UserError("bad_input", `A pull request for ${base} needs another branch.`);
  const page = repositoryPage(connection);
  const tips = await readTips(hub, forgeRemote(connection), [base, branch]).catch((error) => {
    if (error instanceof UserError) return error;
    throw error;
  });
  const isDown = tips instanceof UserError;
  if (isDown || tips.has(branch)) await authorizeBranch(context, project.id, branch);
  if (isDown) return [`The pull request has to wait. ${tips.message}`];
  if (!tips.has(base)) throw new UserError("bad_input", `${page} has no branch "${base}" to open a pull request for.`);
  return [`${branch} is pushed to ${page} as stories land, with a pull request for ${base}.`];
}

export async function createPullRequestRow(tx: Transaction, project: Project, runId: string, base: string | null) {
  const forge = await tx.forge.findUnique({ where: { projectId: project.id } });
  if (!forge) return;
  await tx.pullRequest.createMany({
    data: { runId, repository: repositoryPage(forge), base: base ?? project.defaultBranch },
  });
}
