import type { Submodule } from "@/protocol/job";
import { enterSubmodule, isInPlace } from "./submodules";
import type { Workspace } from "./workspace";

/** With the marker's date on its index, git reads the files whose times cannot tell it of a change. */
const ENTER_TREE = `cd "$GIT_WORK_TREE"; export GIT_INDEX_FILE="$WORK/dated-index"
cp "$GIT_DIR/index" "$GIT_INDEX_FILE"; touch -r "$WORK/marker" "$GIT_INDEX_FILE"`;

const LIST = "git ls-files -z --modified";
const UNDO = `umask 022; ${LIST} | git checkout-index -f -z --stdin`;

/** Runs a script that prints paths in each submodule, and resolves to all of them. */
async function inSubmodules(workspace: Workspace, submodules: Submodule[], script: string): Promise<string[]> {
  const paths: string[] = [];
  for (const [number, submodule] of submodules.entries()) {
    if (!isInPlace(workspace, submodule)) continue;
    const own = await workspace.shell.list(`${enterSubmodule(submodule, number)}\n${script}`);
    paths.push(...own.map((path) => `${submodule.path}/${path}`));
  }
  return paths;
}

/** The tracked files that are no longer as the commit has them. */
export async function findRewrites(workspace: Workspace, submodules: Submodule[]): Promise<string[]> {
  const own = await workspace.shell.list(`${ENTER_TREE}\n${LIST}`);
  return [...own, ...(await inSubmodules(workspace, submodules, LIST))];
}

export async function undoSubmoduleRewrites(workspace: Workspace, submodules: Submodule[]): Promise<void> {
  await inSubmodules(workspace, submodules, UNDO);
}

/** Puts them back, and leaves untracked files alone. */
export async function undoRewrites(workspace: Workspace, submodules: Submodule[]): Promise<void> {
  await workspace.shell.run(`${ENTER_TREE}\n${UNDO}`);
  await undoSubmoduleRewrites(workspace, submodules);
}
