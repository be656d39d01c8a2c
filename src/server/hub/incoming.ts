import { UserError } from "@/core/errors";
import { fetchBranch } from "./exchange";
import type { Hub } from "./hub";
import type { Remote } from "./remote";

export interface RemoteBranch {
  name: string;
  /** Where the hub keeps it. */
  ref: string;
  /** Its commit, if that is known. One that the hub has is not fetched. */
  tip?: string;
}

/** Where `commit` and `head` last met. Null: `head` has it already, so there is nothing to merge. */
export async function findFork(hub: Hub, head: string, commit: string): Promise<string | null> {
  const common = await hub.mergeBase(commit, head);
  return common === commit ? null : common;
}

/** Fetches a branch that a run takes in, and tells whether it has commits that `head` lacks. */
export async function fetchIncoming(hub: Hub, remote: Remote, { name, ref, tip }: RemoteBranch, head: string) {
  const commit = tip && (await hub.findCommit(tip)) ? tip : await fetchBranch(hub, remote, name, ref);
  const common = await hub.mergeBase(commit, head);
  if (common === null) throw new UserError("conflict", `${name} shares no history with this run.`);
  return { commit, isNew: common !== commit };
}
