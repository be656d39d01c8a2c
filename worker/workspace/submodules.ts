import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@/core/shell";
import type { Submodule } from "@/protocol/job";
import { realPath } from "../files";
import { repositoryConfig } from "./agent-repository";
import { writeGitFolder, writeShallow } from "./git";
import type { Workspace } from "./workspace";

/** Shell code after which git works on a submodule's files, with an index that no command can reach. */
export function enterSubmodule({ path }: Submodule, number: number): string {
  return `cd "$WORK"/${quote(`tree/${path}`)}; export GIT_WORK_TREE="$PWD" GIT_INDEX_FILE="$WORK/submodule-${number}"`;
}

/** A command may have removed its folder, or put a symlink there. */
export function isInPlace({ tree }: Workspace, { path }: Submodule): boolean {
  const place = join(tree, path);
  return realPath(place) === place && statSync(place).isDirectory();
}

/** Fills the empty folders that a fresh checkout has for them. Each gets a .git of its own. */
export async function checkOutSubmodules(
  workspace: Workspace,
  submodules: Submodule[],
  shallow: string[],
): Promise<void> {
  for (const [number, submodule] of submodules.entries()) {
    const place = join(workspace.tree, submodule.path);
    if (realPath(place) !== place) throw new Error(`The submodule ${submodule.path} lies behind a symlink.`);
    const folder = join(place, ".git");
    mkdirSync(folder);
    writeGitFolder(folder, {
      HEAD: `${submodule.commit}\n`,
      config: repositoryConfig(workspace),
      "objects/info/alternates": `${workspace.inside.objects}\n`,
    });
    writeShallow(folder, shallow);
    await workspace.shell.run(`${enterSubmodule(submodule, number)}; umask 022; rm -f "$GIT_INDEX_FILE" "$GIT_INDEX_FILE.lock"
git read-tree --reset -u ${submodule.commit}; cp -p "$GIT_INDEX_FILE" .git/index`);
  }
}
