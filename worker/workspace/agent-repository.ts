import { copyFileSync, lstatSync, mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../files";
import { excludeFile, IDENTITY, writeGitFolder, writeShallow } from "./git";
import { lfsConfig } from "./lfs";
import type { Workspace } from "./workspace";

const CONFIG = `[core]
repositoryformatversion = 0
filemode = true
bare = false
logallrefupdates = true
[user]
name = ${IDENTITY.name}
email = ${IDENTITY.email}
[gc]
auto = 0
`;

export const repositoryConfig = ({ inside }: Workspace) => CONFIG + lfsConfig(inside.objects);

export interface Checkout {
  commit: string;
  branch: string;
  shallow: string[];
  /** Merged into `commit`, and left in progress. */
  merge: string | null;
}

/** Gives a fresh checkout the .git that commands use. The worker never trusts it once a command has run. */
export async function createRepository(workspace: Workspace, checkout: Checkout): Promise<void> {
  const folder = join(workspace.tree, ".git");
  // Not recursive, so that it fails if anything is there already.
  mkdirSync(folder);
  writeGitFolder(folder, {
    HEAD: `ref: refs/heads/${checkout.branch}\n`,
    config: repositoryConfig(workspace),
    [`refs/heads/${checkout.branch}`]: `${checkout.commit}\n`,
    "objects/info/alternates": `${workspace.inside.objects}\n`,
    "info/exclude": excludeFile([]),
  });
  mkdirSync(join(folder, "hooks"));
  writeShallow(folder, checkout.shallow);
  const index = workspace.path("git/index");
  copyFileSync(index, join(folder, "index"));
  // Git looks twice at files as young as the index, so the copy must not seem younger.
  const { mtimeMs } = statSync(index);
  utimesSync(join(folder, "index"), Math.floor(mtimeMs) / 1000, Math.floor(mtimeMs) / 1000);
  if (checkout.merge) await startMerge(workspace, checkout.merge);
}

async function startMerge(workspace: Workspace, commit: string): Promise<void> {
  await workspace.shell.run(`cd "$GIT_WORK_TREE"; umask 022
own=$GIT_DIR; unset GIT_DIR GIT_WORK_TREE GIT_EXEC_PATH
git merge --no-commit --no-ff ${commit} >&2 || [ -f .git/MERGE_HEAD ]
cp -p .git/index "$own/index"
for objects in .git/objects/??; do [ ! -d "$objects" ] || cp -Rf "$objects" "$own/objects"; done`);
}

/** Only before any command has run. */
export function excludeInRepository(workspace: Workspace, paths: string[]): void {
  writeFileSync(join(workspace.tree, ".git/info/exclude"), excludeFile(paths));
}

/** Differs from an earlier stamp once the agent's index has been written. */
export function indexStamp(workspace: Workspace): string {
  const stats = ifPresent(() => lstatSync(join(workspace.tree, ".git/index"), { bigint: true }));
  return `${stats?.ino} ${stats?.ctimeNs}`;
}
