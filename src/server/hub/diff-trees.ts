import type { FileChange } from "@/core/proof/weakening";
import type { Hub } from "./hub";
import { FOLDER_MODE, fromEntryName, type Tree, type TreeEntry } from "./tree";

const folderId = (entry: TreeEntry | undefined) => (entry?.mode === FOLDER_MODE ? entry.id : null);
const content = (entry: TreeEntry | undefined) =>
  entry && entry.mode !== FOLDER_MODE ? `${entry.mode} ${entry.id}` : null;

/** The files that differ between two trees. It reads only the folders that differ. */
export async function diffTrees(
  hub: Hub,
  before: string | null,
  after: string | null,
  prefix = "",
): Promise<FileChange[]> {
  if (before === after) return [];
  const read = async (id: string | null): Promise<Tree> => (id === null ? new Map() : hub.tree(id));
  const [old, now] = await Promise.all([read(before), read(after)]);
  const changes: Promise<FileChange[]>[] = [];
  const compare = async (name: string, from: TreeEntry | undefined, to: TreeEntry | undefined) => {
    const path = prefix + fromEntryName(name);
    const file = content(from) === content(to) ? [] : [{ path, before: content(from), after: content(to) }];
    return [...file, ...(await diffTrees(hub, folderId(from), folderId(to), `${path}/`))];
  };
  for (const [name, from] of old) {
    const to = now.get(name);
    if (from.id !== to?.id || from.mode !== to.mode) changes.push(compare(name, from, to));
  }
  for (const [name, to] of now) if (!old.has(name)) changes.push(compare(name, undefined, to));
  return (await Promise.all(changes)).flat();
}
