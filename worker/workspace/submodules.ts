import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@/core/shell";
import type { Submodule } from "@/protocol/worker";
import { isWithin, realPath } from "../files";
import { repositoryConfig } from "./agent-repository";
import { writeGitFolder, writeShallow } from "./git";
import type { Workspace } from "./workspace";

/** Shell code after which git works on a submodule's files, with an index that no command can reach. */
export function enterSubmodule({ path }: Submodule, number: number): string {
  return `cd "$WORK"/${quote(`tree/${path}`)}; export GIT_WORK_TREE="$PWD" GIT_INDEX_FILE="$WORK/submodule-${number}"`;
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

/**
 * The files inside submodules that the agent changed, added or removed, which no snapshot holds. Only after the last
 * snapshot, which finds what was touched. `placed` are the paths that the worker filled itself.
 */
export async function findSubmoduleEdits(
  workspace: Workspace,
  submodules: Submodule[],
  placed: string[],
): Promise<string[]> {
  const touched = new Set(workspace.touched?.map((path) => Buffer.from(path, "latin1").toString()));
  const edits = new Set<string>();
  const moved: string[] = [];
  for (const [number, submodule] of submodules.entries()) {
    // The snapshot holds a move to another commit, whose files are bound to differ.
    const recorded = await workspace.shell.text(`git rev-parse -q --verify ${quote(`:0:${submodule.path}`)} || :`);
    if (recorded && recorded !== submodule.commit) moved.push(submodule.path);
    if (moved.some((path) => isWithin(submodule.path, path))) continue;
    // The agent may have removed it.
    const list = async (options: string) =>
      (
        await workspace.shell.list(`${enterSubmodule(submodule, number)}\ngit ls-files -z ${options}`).catch(() => [])
      ).map((path) => `${submodule.path}/${path.replace(/\/$/, "")}`);
    for (const path of await list("--deleted")) edits.add(path);
    for (const path of await list("--modified --others --exclude-standard")) {
      if (touched.has(`tree/${path}`) && !placed.some((root) => isWithin(path, root))) edits.add(path);
    }
  }
  return [...edits].sort();
}
