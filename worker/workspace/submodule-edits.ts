import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SUBMODULE_PATCH } from "@/core/project/submodule-patch";
import { quote } from "@/core/shell";
import type { Submodule } from "@/protocol/job";
import { isWithin } from "../files";
import { packSnapshot } from "./scripts";
import type { Snapshot } from "./snapshot";
import { enterSubmodule, isInPlace } from "./submodules";
import type { Workspace } from "./workspace";

export interface SubmoduleRecord {
  submodules: Submodule[];
  /** What the worker put into the tree itself: the set-up's output, and secret files. */
  placed: string[];
}

/** Adds to the patch how one submodule's files differ from `from`. */
async function appendEdits(
  workspace: Workspace,
  submodule: Submodule,
  number: number,
  from: string,
  skipped: string[],
) {
  const { path, commit } = submodule;
  const enter = `${enterSubmodule(submodule, number)}; own=$GIT_INDEX_FILE; GIT_INDEX_FILE=$WORK/edits-index`;
  const listed = await workspace.shell.run(`${enter}; rm -f "$GIT_INDEX_FILE.lock"; cp -p "$own" "$GIT_INDEX_FILE"
${from === commit ? "" : `git read-tree ${from}`}
git ls-files -z --modified --others --exclude-standard`);
  // Latin-1 carries file names through unchanged, whatever their encoding.
  const edited = listed
    .toString("latin1")
    .split("\0")
    .slice(0, -1)
    .filter((name) => !skipped.some((root) => isWithin(`${path}/${Buffer.from(name, "latin1")}`, root)));
  if (edited.length === 0) return;
  writeFileSync(workspace.path("edited"), `${edited.join("\0")}\0`, "latin1");
  await workspace.shell.run(`${enter}; git update-index --add --remove --replace -z --stdin <"$WORK/edited"
git -c core.quotePath=false diff-index --cached --binary ${quote(`--src-prefix=a/${path}/`)} ${quote(`--dst-prefix=b/${path}/`)} ${from} >>"$WORK/edits.patch"`);
}

/** The commit that a snapshot has at `path`, if the mirror has it too; else `known`. Null: it is no submodule any more. */
async function recordedCommit({ shell }: Workspace, snapshot: string, { path, commit: known }: Submodule) {
  const [mode, , id = known] = (await shell.text(`git ls-tree ${snapshot} -- ${quote(path)}`)).split(/\s/);
  if (mode !== "160000") return null;
  return id === known ? id : shell.text(`git rev-parse -q --verify ${id}^{commit} || echo ${known}`);
}

/** A snapshot holds only each submodule's commit, so what was changed inside them goes into it as a patch. */
export async function withSubmoduleEdits(
  workspace: Workspace,
  snapshot: Snapshot,
  { submodules, placed }: SubmoduleRecord,
): Promise<Snapshot> {
  const { commit } = snapshot;
  // An earlier patch is still there if it did not apply.
  await workspace.shell.run(`git cat-file blob ${commit}:${SUBMODULE_PATCH} >"$WORK/edits.patch" || :`);
  const gone: string[] = [];
  for (const [number, submodule] of submodules.entries()) {
    const { path } = submodule;
    if (!isInPlace(workspace, submodule) || gone.some((outer) => isWithin(path, outer))) continue;
    const isNested = submodules.some((outer) => outer !== submodule && isWithin(path, outer.path));
    const from = isNested ? submodule.commit : await recordedCommit(workspace, commit, submodule);
    if (from !== submodule.commit) gone.push(path);
    const inner = submodules.map((other) => other.path).filter((other) => other !== path && isWithin(other, path));
    if (from !== null) await appendEdits(workspace, submodule, number, from, [...placed, ...inner]);
  }
  const patched = await workspace.shell.text(`[ -s "$WORK/edits.patch" ] || exit 0
export GIT_INDEX_FILE="$WORK/edits-index"; git read-tree ${commit}
git update-index --add --replace --cacheinfo 100644 "$(git hash-object -w --stdin <"$WORK/edits.patch")" ${SUBMODULE_PATCH}
${packSnapshot(`${commit}^`)}`);
  return { ...snapshot, commit: patched || commit };
}

/** Makes an earlier iteration's changes again, in place of their patch. */
export async function restoreSubmoduleEdits(workspace: Workspace): Promise<void> {
  if (!existsSync(join(workspace.tree, SUBMODULE_PATCH))) return;
  await workspace.shell.run(`cd "$GIT_WORK_TREE"; umask 022
if git cat-file blob :${SUBMODULE_PATCH} | git apply --whitespace=nowarn; then rm ${SUBMODULE_PATCH}; fi`);
}
