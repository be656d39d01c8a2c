import type { Hub, NewObject } from "./hub";
import { type ObjectType, objectId } from "./object-writer";
import { FILE_MODE, FOLDER_MODE, serializeTree, type Tree, type TreeEntry, toEntryName } from "./tree";

const IDENTITY = "Ralph Fleet <ralph-fleet@localhost>";

/** By path: new text, an existing entry, or nothing, which removes the file. */
export type Edits = Map<string, string | TreeEntry | undefined>;

interface NewCommit {
  tree: string;
  edits?: Edits;
  parent: string;
  /** The second parent, for a merge. */
  merged?: string;
  message: string;
  /** "Name <address>", for the committer too. */
  author?: string | null;
}

/** Makes a commit of a tree with some files replaced, with no working tree and no process. */
export async function buildCommit(
  hub: Hub,
  { tree, edits = new Map(), parent, merged, message, author }: NewCommit,
): Promise<string> {
  const objects: NewObject[] = [];
  function add(object: NewObject): string {
    objects.push(object);
    return object.id;
  }
  const stored = <Type extends ObjectType>(type: Type, content: Buffer) => ({
    id: objectId(type, content),
    type,
    content,
  });
  const addTree = (entries: Tree) => add({ ...stored("tree", serializeTree(entries)), tree: entries });
  const addText = (text: string) => add(stored("blob", Buffer.from(text)));

  async function edit(
    treeId: string | null,
    changes: [string[], TreeEntry | undefined][],
  ): Promise<Map<string, TreeEntry>> {
    const entries = new Map(treeId === null ? [] : await hub.tree(treeId));
    for (const name of new Set(changes.map(([[first = ""]]) => first))) {
      const here = changes.filter(([[first]]) => first === name);
      const below = here
        .filter(([path]) => path.length > 1)
        .map(([[, ...rest], entry]): (typeof here)[0] => [rest, entry]);
      const replaced = here.find(([path]) => path.length === 1);
      let entry = replaced ? replaced[1] : entries.get(name);
      if (below.length > 0) {
        const folder = entry?.mode === FOLDER_MODE ? entry.id : null;
        const children = await edit(folder, below);
        if (children.size > 0) entry = { mode: FOLDER_MODE, id: addTree(children) };
        else if (folder) entry = undefined;
      }
      if (entry) entries.set(name, entry);
      else entries.delete(name);
    }
    return entries;
  }

  const changes = [...edits].map(([path, value]): [string[], TreeEntry | undefined] => [
    toEntryName(path).split("/"),
    typeof value === "string" ? { mode: FILE_MODE, id: addText(value) } : value,
  ]);
  const root = changes.length === 0 ? tree : addTree(await edit(tree, changes));
  const signature = `${author ?? IDENTITY} ${Math.floor(Date.now() / 1000)} +0000`;
  const parents = merged ? [parent, merged] : [parent];
  const text = `tree ${root}\n${parents.map((id) => `parent ${id}\n`).join("")}author ${signature}\ncommitter ${signature}\n\n${message}\n`;
  const commit = add({ ...stored("commit", Buffer.from(text)), commit: { tree: root, parents } });
  await Promise.all(objects.map((object) => hub.write(object)));
  return commit;
}
