import type { Edits } from "./commit-builder";
import { runGit } from "./git";
import type { Hub } from "./hub";
import { FOLDER_MODE, fromEntryName, type Tree, type TreeEntry } from "./tree";

/** Past this many changed entries, git is quicker than editing the tree here. */
const MAX_EDITS = 200;

/** The result is `tree` with `edits` made. */
export interface Merge {
  tree: string;
  edits: Edits;
  conflicts: string[];
}

const isSame = (one: TreeEntry | undefined, other: TreeEntry | undefined) =>
  one?.id === other?.id && one?.mode === other?.mode;
const isFolder = (entry: TreeEntry | undefined): entry is TreeEntry => entry?.mode === FOLDER_MODE;

/** Collects their changes as edits to our tree. False if both sides touched the same file, or one a folder that the other removed. */
async function collectDisjoint(
  hub: Hub,
  ids: [string | null, string, string],
  prefix: string,
  edits: Edits,
): Promise<boolean> {
  const nothing: Tree = new Map();
  const [base, ours, theirs] = await Promise.all([
    ids[0] === null ? nothing : hub.tree(ids[0]),
    hub.tree(ids[1]),
    hub.tree(ids[2]),
  ]);
  for (const name of new Set([...base.keys(), ...theirs.keys()])) {
    const [old, our, their] = [base.get(name), ours.get(name), theirs.get(name)];
    if (isSame(old, their)) continue;
    const path = prefix + fromEntryName(name);
    if (path.includes("\uFFFD") || edits.size > MAX_EDITS) return false;
    if (isSame(old, our)) edits.set(path, their);
    else if (!isFolder(our) || !isFolder(their) || (old && !isFolder(old))) return false;
    else if (!(await collectDisjoint(hub, [old?.id ?? null, our.id, their.id], `${path}/`, edits))) return false;
  }
  return true;
}

/** Merges a story's work, one commit on `base`, into a descendant of that base. */
export async function mergeWork(hub: Hub, ours: string, work: { base: string; commit: string } | null): Promise<Merge> {
  if (!work) return { tree: await hub.treeOf(ours), edits: new Map(), conflicts: [] };
  const trees = await Promise.all([hub.treeOf(work.base), hub.treeOf(ours), hub.treeOf(work.commit)]);
  if (work.base === ours) return { tree: trees[2], edits: new Map(), conflicts: [] };
  // Parallel stories mostly touch different files, and then there is nothing for git to decide.
  const edits: Edits = new Map();
  if (await collectDisjoint(hub, trees, "", edits)) return { tree: trees[1], edits, conflicts: [] };
  return mergeCommits(hub, ours, work.commit);
}

/** Where there are conflicts, the tree has their markers. */
export async function mergeCommits(hub: Hub, ours: string, theirs: string): Promise<Merge> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { stdout, code } = await runGit(hub.gitDir, args, { answers: [1] });
  const [tree = "", ...files] = stdout.split("\0").filter(Boolean);
  // Some conflicts, such as a folder renamed two ways, belong to no file.
  return { tree, edits: new Map(), conflicts: code === 0 ? [] : files.length > 0 ? files : ["the layout of folders"] };
}
