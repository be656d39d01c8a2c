import { UserError } from "@/core/errors";
import { may } from "../auth/actor";
import { fetchBranch } from "../hub/exchange";
import type { Context } from "../operation";
import { findUpstream, mainBranchOf } from "../workflow/main-branch";
import type { Facts } from "../workflow/standing-settings";
import { loadMaintainedSettings } from "./effective-settings";

/** Else a member could have the maintainer's token write to any branch, by naming it. */
export async function authorizeBranch({ db, actor }: Context, projectId: string, branch: string): Promise<void> {
  if (may(actor, "project:configure", projectId) || branch.startsWith("ralph/")) return;
  if (await db.pullRequest.findFirst({ where: { run: { projectId, branch }, pushed: { not: null } } })) return;
  const fix = "Choose a branch that starts with ralph/, or run without pushing and without a pull request.";
  throw new UserError("forbidden", `It takes a maintainer to push to ${branch}, which may be someone else's. ${fix}`);
}

/** What a run starts from passes no gate, so a member's run takes only its own work to the main branch. */
export async function authorizePublishing(context: Context, facts: Facts, branch: string, head: string): Promise<void> {
  const { workflow, project, hub, base, settings } = facts;
  if (!workflow.mainBranch || may(context.actor, "project:configure", project.id)) return;
  if (settings.push) await authorizeBranch(context, project.id, branch);
  if (!settings.landOnMain) return;
  const main = mainBranchOf(settings, project);
  const upstream = await findUpstream(context, project, settings);
  const tip = await fetchBranch(hub, upstream, main, "refs/main-branch/latest");
  // An older commit may propose fewer checks.
  const hasChecksOfMain = base === tip || (await loadMaintainedSettings(context, project)).checks !== null;
  if (hasChecksOfMain && (await hub.mergeBase(head, tip)) === head) return;
  const fix = `Start a new branch from the latest commit of ${main}, or run without landing on it.`;
  throw new UserError("forbidden", `It takes a maintainer to land on ${main} from ${head.slice(0, 7)}. ${fix}`);
}
