import { statSync, writeFileSync } from "node:fs";
import { quote } from "@/core/shell";
import { indexStamp } from "./agent-repository";
import { OPEN_FOLDERS, packSnapshot } from "./scripts";
import { ancestorsOf } from "./setup-inputs";
import { OWN_ATTRIBUTES, type Workspace } from "./workspace";

/** What a snapshot needs to know of its iteration. Kept on disk while the workspace holds work that the hub lacks. */
export interface WorkRecord {
  lease: string;
  commit: string;
  base: string;
  branch: string;
  mergeInProgress: boolean;
  ownedPaths: string[];
  /** A record from an earlier version has none. */
  maxSnapshotMb?: number;
  /** Of the secret files, which stay out even if the agent added them by force. */
  secretPaths: string[];
  /** Of the agent's index, when the agent started. */
  indexStamp: string;
}

export interface Snapshot {
  commit: string;
  /** The file with its pack. */
  pack: string;
  /** What git could not add. */
  warnings: string;
}

/** "running": the agent is still at work, so neither its files nor the worker's index may change. */
export type Moment = "running" | "ended";

const LIVE_TIMEOUT_MS = 5 * 60_000;

/** Turns the working tree into a commit with one parent. Nothing in the agent's .git decides what git runs or skips. */
export async function takeSnapshot(workspace: Workspace, work: WorkRecord, moment: Moment): Promise<Snapshot> {
  const index = moment === "running" ? 'export GIT_INDEX_FILE="$WORK/live-index"\n' : "";
  const run = (script: string) =>
    workspace.shell.run(`${index}${script}`, moment === "running" ? LIVE_TIMEOUT_MS : undefined);
  // Latin-1 carries file names through unchanged, whatever their encoding.
  const names = async (script: string) => (await run(script)).toString("latin1").split("\0").slice(0, -1);
  const saveNames = (file: string, list: string[]) =>
    writeFileSync(workspace.path(file), list.map((name) => `${name}\0`).join(""), "latin1");

  const found = await names(moment === "running" ? INSPECT_RUNNING : INSPECT_ENDED);
  const nested = found.filter((name) => name.endsWith("/.git"));
  if (moment === "ended") {
    workspace.touched = found;
    workspace.vouchForIndex();
  }
  const ancestor = (await run(commonAncestor(work))).toString().trim();
  const steps = ['cd "$GIT_WORK_TREE"; : >"$WORK/warnings"'];
  if (nested.length > 0) {
    saveNames("nested", nested);
    steps.push(OPEN_NESTED);
  }
  steps.push(ADD_ALL);
  if (statSync(workspace.path("excluded")).size > 0) steps.push(DROP_EXCLUDED);

  const owned = work.ownedPaths.map((path) => Buffer.from(path).toString("latin1"));
  const wasTouched = (path: string) => [path, ...ancestorsOf(path)].some((part) => found.includes(`tree/${part}`));
  const forced = moment === "running" ? [...owned] : owned.filter(wasTouched);
  if (indexStamp(workspace) !== work.indexStamp) {
    // Among ignored files, the agent's index tells what it added by force, and what it stopped tracking.
    const agents = await names(AGENTS_IGNORED_FILES).catch(() => null);
    const secret = work.secretPaths.map((path) => Buffer.from(path).toString("latin1"));
    forced.push(...(agents ?? []).filter((name) => !secret.includes(name)));
    const kept = new Set([...owned, ...forced]);
    const untracked = agents && ancestor ? (await names(IGNORED_FILES)).filter((name) => !kept.has(name)) : [];
    if (untracked.length > 0) {
      saveNames("untracked", untracked);
      steps.push('git update-index --force-remove -z --stdin <"$WORK/untracked"');
    }
  }
  saveNames("forced", forced);
  if (forced.length > 0) steps.push(ADD_FORCED);

  const parent = ancestor || work.base;
  steps.push(`${packSnapshot(parent)}
[ ! -s "$WORK/warnings" ] || head -c 2000 "$WORK/warnings"`);
  const [commit = "", ...warnings] = (await run(steps.join("\n"))).toString().trim().split("\n");
  return { commit, pack: workspace.path("snapshot.pack"), warnings: warnings.join("\n") };
}

const NESTED_REPOSITORIES = "-name .git -prune ! -path tree/.git -print0";

const INSPECT_RUNNING = `cd "$WORK"; rm -f live-index.lock; cp -p git/index live-index
git update-index -q --unmerged --refresh >/dev/null || :
find tree ${NESTED_REPOSITORIES} || :`;

/**
 * Prints what was touched, and nested repositories.
 * Git would skip what it cannot read, and wait for ever on a FIFO named .gitignore. A file that was touched gets a date
 * that no checkout has, so that git reads it whatever its size and times were made to look like.
 */
const INSPECT_ENDED = `cd "$WORK"; [ ! -e git/index.lock ] || rm git/index.lock
find tree ${OPEN_FOLDERS} -false -o -type p -exec rm -f {} + -o ! -path tree/.git ${NESTED_REPOSITORIES} \\
  -o -type f ! -perm -400 -exec chmod u+r {} + -false \\
  -o -cnewer marker ! -path tree/.git ! -path 'tree/.git/*' -print0 ! -type d -exec touch -h -m -t 200001010000 {} + || :`;

/**
 * Prints the newest commit of `base`'s history that the agent's work builds on, or nothing if its .git cannot tell.
 * With any later parent, the snapshot would undo what other stories have landed.
 */
function commonAncestor({ base, commit, branch, mergeInProgress }: WorkRecord): string {
  const ref = `refs/heads/${branch}`;
  return `cd "$GIT_WORK_TREE"
first_line() { line=; [ ! -f "$1" ] || read -r line <"$1" || :; }
first_line .git/MERGE_HEAD; merging=$line
first_line .git/${quote(ref)}; tip=$line
first_line .git/HEAD
if [ "$line" = ${quote(`ref: ${ref}`)} ] && [ "$tip" = ${commit} ] && [ "$merging" = "${mergeInProgress ? base : ""}" ]
then echo ${base}; exit; fi
case $merging in *[!0-9a-f]*) merging= ;; esac
printf '%s\\n' "$line" >"$WORK/peek/HEAD"
found=$(GIT_ALTERNATE_OBJECT_DIRECTORIES=$GIT_DIR/objects GIT_DIR=$WORK/peek git merge-base ${base} HEAD $merging) || exit 0
if [ "$found" = ${base} ] || git merge-base --is-ancestor "$found" ${base}; then echo "$found"; fi`;
}

/**
 * Git takes a nested repository for plain files once the index has an entry inside it; `git add` then drops the entry.
 * In a submodule the entry is refused, so that stays one.
 */
const OPEN_NESTED = `blob=$(git hash-object -w --stdin)
xargs -0 sh -c 'for path; do
  path=\${path#tree/}; git update-index --add --cacheinfo 100644 "$0" "\${path%.git}.ralph-fleet-placeholder" || :
done' "$blob" <"$WORK/nested"`;

/** Code 1: some paths were left out. Worse comes from attributes that ask for an impossible conversion. */
const ADD_ALL = `add() { git add -A --ignore-errors 2>"$WORK/errors" || { [ $? = 1 ] && mv "$WORK/errors" "$WORK/warnings"; }; }
if ! add; then
  echo '* -filter -ident -text !working-tree-encoding' >"$GIT_DIR/info/attributes"
  add && added=1
  printf %s ${quote(OWN_ATTRIBUTES)} >"$GIT_DIR/info/attributes"
  [ "$added" ] || { cat "$WORK/errors" >&2; exit 1; }
fi`;

/** A .gitignore can bring back what the exclude file leaves out. */
const DROP_EXCLUDED = 'git rm -rfq --cached --ignore-unmatch --pathspec-file-nul --pathspec-from-file="$WORK/excluded"';

const IGNORED_FILES = 'cd "$GIT_WORK_TREE"; git ls-files -z --cached --ignored --exclude-standard';
const AGENTS_IGNORED_FILES = `export GIT_INDEX_FILE="$GIT_WORK_TREE/.git/index"; [ -f "$GIT_INDEX_FILE" ]; ${IGNORED_FILES}`;

/** One path that cannot be added fails the lot, so then they go one by one. */
const ADD_FORCED = `git update-index --add --remove --replace -z --stdin <"$WORK/forced" ||
xargs -0 -n 1 sh -c 'git update-index --add --remove --replace -- "$0" || :' <"$WORK/forced"`;
