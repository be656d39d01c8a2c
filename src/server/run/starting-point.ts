import { UserError } from "@/core/errors";
import { hasEnded, isAtRest, type RunStatus } from "@/core/statuses";
import type { Transaction } from "../database/client";
import type { Hub } from "../hub/hub";

/** The latest run on a branch, if that lets a new one start. One that stopped to ask before doing anything gives way. */
export async function findPredecessor(db: Transaction, projectId: string, branch: string) {
  const select = { id: true, status: true, head: true, iterations: true };
  const latest = await db.run.findFirst({ where: { projectId, branch }, orderBy: { createdAt: "desc" }, select });
  if (!latest) return null;
  const status = latest.status as RunStatus;
  if (hasEnded(status) || (isAtRest(status) && latest.iterations === 0))
    return { ...latest, mustStop: !hasEnded(status) };
  const fix = `Resume it (ralph-fleet resume ${latest.id}), stop it, or choose another branch.`;
  throw new UserError("conflict", `The run ${latest.id} is still active on ${branch}. ${fix}`);
}

/** git cannot have both "a" and "a/b" as branches. */
export async function refuseNestedBranch(
  db: Transaction,
  projectId: string,
  branch: string,
  others: string[],
): Promise<void> {
  const runs = await db.run.groupBy({ by: ["branch"], where: { projectId } });
  const clash = [...others, ...runs.map((run) => run.branch)].find(
    (other) => other.startsWith(`${branch}/`) || branch.startsWith(`${other}/`),
  );
  if (clash)
    throw new UserError("bad_input", `git cannot have a branch ${branch} beside ${clash}. Choose another name.`);
}

/** The existing branch's newest commit, whether the hub or the user has it; or null if the base holds all of it already. */
export async function findBranchTip(
  hub: Hub,
  branch: string,
  base: string,
  known: (string | undefined)[],
): Promise<string | null> {
  let tip: string | null = null;
  for (const commit of new Set(known)) {
    if (commit === undefined || (await hub.mergeBase(commit, base)) === commit) continue;
    const common: string | null = tip === null ? null : await hub.mergeBase(commit, tip);
    if (tip !== null && common !== tip && common !== commit) {
      const fix = `Merge ralph-fleet/${branch} into it, or choose another branch.`;
      throw new UserError(
        "conflict",
        `Your ${branch} and the one from the last run have each got commits that the other lacks. ${fix}`,
      );
    }
    if (common !== commit) tip = commit;
  }
  return tip;
}
