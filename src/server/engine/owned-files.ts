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

/**
 * The run's PRDs that `parent` has otherwise or not at all: those read from disk, and those edited since a landing.
 * An edit that has a story of its own is there for that story alone.
 */
export async function seedPrds(session: Session, parent: string, story?: StoryState): Promise<Map<string, string>> {
  const { loaded, state, writes, hub } = session;
  const seeds = new Map<string, string>();
  for (const stored of loaded.prds) {
    const file = stored.path === writes.prd?.path ? writes.prd : stored;
    const edit = state.unlandedEdits?.paths.includes(file.path) ? state.unlandedEdits : null;
    if (edit?.hasStory) {
      if (story?.definition.carriesEdits) seeds.set(file.path, markedAs(state.stories, file));
    } else if (
      (edit && parent === state.head) ||
      (parent === loaded.row.baseCommit && (await differsFrom(hub, parent, file)))
    ) {
      seeds.set(file.path, file.text);
    }
  }
  return seeds;
}

/** Edits that put the files which the product owns back as `tree` has them. */
export async function restoreOwned({ hub, ownedPaths }: Session, tree: string): Promise<Edits> {
  return new Map(await Promise.all(ownedPaths.map(async (path) => [path, await hub.entry(tree, path)] as const)));
}
