import { lstatSync, mkdirSync, renameSync, rmdirSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "@/core/shell";
import { ifPresent, realPath } from "../files";
import { EMPTY_HOME } from "./scripts";
import type { CacheEntry } from "./setup-cache";
import type { Workspace } from "./workspace";

/** A copy of a cache entry in a workspace. */
export interface PlacedOutput {
  entry: CacheEntry;
  /** Of each root, to tell it from another folder moved to its place. */
  identities: string[];
}

export const COPY = process.platform === "darwin" ? "cp -a" : "cp -a --reflink=auto";

const identityOf = (stats: Stats) => `${stats.ino} ${stats.mode}`;

export function describePlaced(workspace: Workspace, entry: CacheEntry): PlacedOutput {
  return { entry, identities: entry.roots.map((root) => identityOf(lstatSync(join(workspace.tree, root)))) };
}

/** Copies the set-up's output to a folder that the cache can take over, and returns that. */
export async function exportOutput(workspace: Workspace, roots: string[]): Promise<string> {
  const copies = roots.map((root, number) => `${COPY} ${quote(`tree/${root}`)} export/${number}`);
  await workspace.shell.run(`cd "$WORK"; mkdir export; ${COPY} home export/home\n${copies.join("\n")}`);
  return workspace.path("export");
}

/** Moves the output's folders out of the tree before it is cleaned, so that the next job need not copy them again. */
export function parkOutput(workspace: Workspace, { entry, identities }: PlacedOutput): void {
  mkdirSync(workspace.path("parked"), { recursive: true });
  entry.roots.forEach((root, number) => {
    const path = join(workspace.tree, root);
    const stats = realPath(path) === path ? ifPresent(() => lstatSync(path)) : null;
    if (stats?.isDirectory() && identityOf(stats) === identities[number]) {
      renameSync(path, workspace.path(`parked/${number}`));
    }
  });
}

export async function discardOutput(workspace: Workspace): Promise<void> {
  if (!workspace.output) return;
  workspace.output = null;
  await workspace.shell.run(`${EMPTY_HOME}\nremove parked`);
}

/** Makes the folder $1 equal to $2 again. All that was touched in it, folders included, is copied anew. */
const MEND = `mend() {
  [ -d "$1" ] || { ${COPY} "$2" "$1"; return; }
  [ ! -e marker ] || find "$1" -mindepth 1 -cnewer marker -prune -exec sh -ec '
    copy=$0 original=$1; shift
    for path; do
      source=$original\${path#"$copy"}
      rm -rf "$path"
      if [ -e "$source" ] || [ -L "$source" ]; then ${COPY} "$source" "$path"; fi
    done' "$1" "$2" {} +
  for source in "$2"/* "$2"/.[!.]* "$2"/..?*; do
    path=$1/\${source##*/}
    if [ -e "$path" ] || [ -L "$path" ]; then continue; fi
    if [ -e "$source" ] || [ -L "$source" ]; then ${COPY} "$source" "$path"; fi
  done
}`;

/** Puts an entry's output into a fresh checkout. */
export async function restoreOutput(workspace: Workspace, entry: CacheEntry): Promise<void> {
  if (workspace.output?.entry !== entry) await discardOutput(workspace);
  const original = quote(`${workspace.inside.setupCache}/${entry.id}`);
  const script = [
    `${MEND}\ncd "$WORK"; mend home ${original}/home`,
    ...entry.roots.map((_root, number) => `mend parked/${number} ${original}/${number}`),
  ].join("\n");
  const hadCopy = workspace.output !== null;
  workspace.output = null;
  mkdirSync(workspace.path("parked"), { recursive: true });
  await workspace.shell.run(script).catch(async (error) => {
    // Mending fails inside a read-only folder, such as Go's module cache has.
    if (!hadCopy) throw error;
    await workspace.shell.run(`${EMPTY_HOME}\nremove parked; mkdir parked\n${script}`);
  });
  // The entry fits this commit, so no part of these paths is a tracked file or symlink.
  entry.roots.forEach((root, number) => {
    const path = join(workspace.tree, root);
    mkdirSync(dirname(path), { recursive: true });
    renameSync(workspace.path(`parked/${number}`), path);
  });
  rmdirSync(workspace.path("parked"));
  workspace.output = describePlaced(workspace, entry);
}
