import type { Edits } from "../hub/commit-builder";
import type { Session } from "./session";

/** The run's PRDs, as they were read from disk, where the base commit has them otherwise or not at all. */
export async function seedPrds({ loaded, hub }: Session, parent: string): Promise<Map<string, string>> {
  const seeds = new Map<string, string>();
  if (parent !== loaded.row.baseCommit) return seeds;
  const tree = await hub.treeOf(parent);
  for (const { path, text } of loaded.prds) {
    const committed = await hub.readText(tree, path);
    // A checkout may have other line ends than the commit that it came from.
    if (committed?.replaceAll("\r\n", "\n") !== text.replaceAll("\r\n", "\n")) seeds.set(path, text);
  }
  return seeds;
}

/** Edits that put the files which the product owns back as `tree` has them. */
export async function restoreOwned({ hub, ownedPaths }: Session, tree: string): Promise<Edits> {
  return new Map(await Promise.all(ownedPaths.map(async (path) => [path, await hub.entry(tree, path)] as const)));
}
