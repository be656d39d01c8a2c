export interface TreeEntry {
  mode: string;
  id: string;
}

/** By name. A name is its bytes as Latin-1, which keeps any spelling whole and sorts as git does. */
export type Tree = ReadonlyMap<string, TreeEntry>;

export const FOLDER_MODE = "40000";
export const FILE_MODE = "100644";
export const SUBMODULE_MODE = "160000";

export const toEntryName = (text: string) => Buffer.from(text).toString("latin1");
export const fromEntryName = (name: string) => Buffer.from(name, "latin1").toString();

export function isRegularFile(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry?.mode.startsWith("100") ?? false;
}

export function parseTree(content: Buffer): Tree {
  const tree = new Map<string, TreeEntry>();
  const text = content.toString("latin1");
  const hex = content.toString("hex");
  for (let start = 0; start < text.length; ) {
    const space = text.indexOf(" ", start);
    const end = text.indexOf("\0", space) + 1;
    tree.set(text.slice(space + 1, end - 1), {
      mode: text.slice(start, space).replace(/^0/, ""),
      id: hex.slice(end * 2, end * 2 + 40),
    });
    start = end + 20;
  }
  return tree;
}

export function serializeTree(tree: Tree): Buffer {
  const entries = [...tree].map(([name, { mode, id }]) => ({
    order: mode === FOLDER_MODE ? `${name}/` : name,
    head: `${mode} ${name}\0`,
    id,
  }));
  entries.sort((a, b) => (a.order < b.order ? -1 : 1));
  const content = Buffer.allocUnsafe(entries.reduce((size, { head }) => size + head.length + 20, 0));
  let offset = 0;
  for (const { head, id } of entries) {
    offset += content.write(head, offset, "latin1");
    offset += content.write(id, offset, "hex");
  }
  return content;
}
