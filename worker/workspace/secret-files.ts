import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SecretFile } from "@/core/project/files";
import { quote } from "@/core/shell";
import { REMOVE } from "./scripts";
import { ancestorsOf } from "./setup-inputs";
import type { Workspace } from "./workspace";

/** Makes the folders above a path. False if a file is in the way, or a symlink, which could lead anywhere. */
function makeWay(tree: string, path: string): boolean {
  return ancestorsOf(path)
    .reverse()
    .every((folder) => {
      const stats = lstatSync(join(tree, folder), { throwIfNoEntry: false });
      if (!stats) mkdirSync(join(tree, folder));
      return stats?.isDirectory() ?? true;
    });
}

/** Puts the files into the tree, and returns the paths at which something else is. No command may be running. */
export function placeFiles({ tree }: Workspace, files: SecretFile[]): string[] {
  return files.flatMap(({ path, base64 }) => {
    if (!makeWay(tree, path) || lstatSync(join(tree, path), { throwIfNoEntry: false })) return path;
    writeFileSync(join(tree, path), Buffer.from(base64, "base64"), { flag: "wx", mode: 0o600 });
    return [];
  });
}

/** In the sandbox, since a command has had the tree. */
export async function removeFiles({ shell }: Workspace, files: SecretFile[]): Promise<void> {
  if (files.length === 0) return;
  await shell.run(`${REMOVE}\ncd "$WORK"; remove ${files.map(({ path }) => quote(`tree/${path}`)).join(" ")}`);
}
