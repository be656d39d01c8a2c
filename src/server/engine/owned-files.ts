import type { StoryState } from "@/core/engine/state";
import type { PrdFile } from "@/core/prd/types";
import { setPasses } from "@/core/prd/write-back";
import type { Edits } from "../hub/commit-builder";
import type { Hub } from "../hub/hub";
import type { Session } from "./session";

/** The file with each of the run's stories marked as the run has it. */
export function markedAs(stories: readonly StoryState[], { path, text }: PrdFile): string {
  const own = stories.filter(({ definition }) => definition.prdPath === path);
  const ids = (isDone: boolean) =>
    own.filter(({ status }) => (status === "done") === isDone).map(({ definition }) => definition.id);
  return setPasses({ path, text: setPasses({ path, text }, ids(true), true) }, ids(false), false);
}

export async function differsFrom(hub: Hub, commit: string, { path, text }: PrdFile): Promise<boolean> {
  const committed = await hub.readText(await hub.treeOf(commit), path);
  // A checkout may have other line ends than the commit that it came from.
  return committed?.replaceAll("\r\n", "\n") !== text.replaceAll("\r\n", "\n");
}

/** The run's PRDs that `parent` has otherwise or not at all: those read from disk, and those edited since a landing. */
export async function seedPrds({ loaded, state, writes, hub }: Session, parent: string): Promise<Map<string, string>> {
  const seeds = new Map<string, string>();
  for (const stored of loaded.prds) {
    const file = stored.path === writes.prd?.path ? writes.prd : stored;
    const isEdited = parent === state.head && state.unlandedEdits?.paths.includes(file.path);
    if (isEdited || (parent === loaded.row.baseCommit && (await differsFrom(hub, parent, file))))
      seeds.set(file.path, file.text);
  }
  return seeds;
}

/** Edits that put the files which the product owns back as `tree` has them. */
export async function restoreOwned({ hub, ownedPaths }: Session, tree: string): Promise<Edits> {
  return new Map(await Promise.all(ownedPaths.map(async (path) => [path, await hub.entry(tree, path)] as const)));
}
