import { listSome } from "@/core/text";
import type { Hub } from "../hub/hub";
import { findSubmodules } from "../hub/submodules";
import { findLeaks } from "./leaks";
import type { Session } from "./session";

/** Submodules that `commit` moves to a commit that nobody could check out, as one made in a workspace is. */
async function findLostSubmodules(hub: Hub, parent: string, commit: string): Promise<string[]> {
  const missing = (await findSubmodules(hub, commit)).filter(({ isPresent }) => !isPresent);
  if (missing.length === 0) return [];
  const before = await findSubmodules(hub, parent);
  return missing.map(({ path }) => path).filter((path) => before.some((old) => old.path === path && old.isPresent));
}

/** Why the change from `parent` to `commit` may not land whatever the checks say; null if it may. */
export async function findRefusal(session: Session, parent: string, commit: string): Promise<string | null> {
  const { hub } = session;
  const leaks = await findLeaks(session, await hub.treeOf(parent), await hub.treeOf(commit));
  if (leaks.length > 0) return `A secret cannot be committed: ${listSome(leaks)}.`;
  const lost = await findLostSubmodules(hub, parent, commit);
  return lost.length > 0 ? `A submodule cannot move to a commit that the server lacks: ${listSome(lost)}.` : null;
}
