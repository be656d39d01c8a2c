import { SUBMODULE_PATCH } from "@/core/project/submodule-patch";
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

/** The files that a snapshot's patch of its submodules changes. */
async function findSubmoduleEdits(hub: Hub, parent: string, commit: string): Promise<string[]> {
  const patch = await hub.entry(await hub.treeOf(commit), SUBMODULE_PATCH);
  if (!patch || patch.id === (await hub.entry(await hub.treeOf(parent), SUBMODULE_PATCH))?.id) return [];
  const text = (await hub.readText(await hub.treeOf(commit), SUBMODULE_PATCH)) ?? "";
  const paths = [...text.matchAll(/^diff --git "?a\/(.+?)"? "?b\//gm)].map(([, path = ""]) => path);
  return paths.length > 0 ? paths : [SUBMODULE_PATCH];
}

/** Why the change from `parent` to `commit` may not land whatever the checks say; null if it may. */
export async function findRefusal(session: Session, parent: string, commit: string): Promise<string | null> {
  const { hub } = session;
  const leaks = await findLeaks(session, await hub.treeOf(parent), await hub.treeOf(commit));
  if (leaks.length > 0) return `A secret cannot be committed: ${listSome(leaks)}.`;
  const lost = await findLostSubmodules(hub, parent, commit);
  if (lost.length > 0) return `A submodule cannot move to a commit that the server lacks: ${listSome(lost)}.`;
  const edited = await findSubmoduleEdits(hub, parent, commit);
  if (edited.length === 0) return null;
  const fix = "Undo them and leave no such file, or have a person make them in that repository.";
  return `Changes inside a submodule cannot land: ${listSome(edited)}. The story's work keeps them in ${SUBMODULE_PATCH}. ${fix}`;
}
