import { posix } from "node:path";
import { holdsSecrets } from "@/core/project/secrets";
import type { JobSpec, Submodule } from "@/protocol/job";
import { copyCaches, keepPnpmStoreAtHome } from "../workspace/package-caches";
import { undoSubmoduleRewrites } from "../workspace/rewrites";
import { REMOVE } from "../workspace/scripts";
import { placeFiles, removeFiles } from "../workspace/secret-files";
import {
  ancestorsOf,
  digest,
  type Footprint,
  footprintDigest,
  inputsAmong,
  listingsThatCount,
  type TrackedFile,
} from "../workspace/setup-inputs";
import { describePlaced, discardOutput, exportOutput, restoreOutput } from "../workspace/setup-output";
import { enterSubmodule } from "../workspace/submodules";
import type { Workspace } from "../workspace/workspace";
import { type JobContext, setupVariables } from "./context";
import { type CommandOutcome, runProjectCommand } from "./project-command";

type Setup = NonNullable<JobSpec["setup"]>;

/** Up to this many files in a new folder are left out of snapshots by name, so that an agent can add its own there. */
const MAX_NAMED_FILES = 200;

export interface SetupOutcome {
  excluded: string[];
  failure: CommandOutcome | null;
}

/** Brings the set-up's output into a fresh checkout, from the cache if it can. */
export async function provideSetup(context: JobContext, setup: Setup): Promise<SetupOutcome> {
  const { job, project, workspace, log, network, stop } = context;
  const files = await trackedFiles(workspace);
  const inputs = inputsAmong(files, setup.inputs);
  const variables = Object.entries(setupVariables(job.variables)).sort();
  // Output often holds the workspace's path, which without a sandbox differs from one to the next.
  const place = [workspace.inside.tree, fixedPath(workspace)];
  const key = digest([setup.command, setup.inputs, variables, inputs, job.files, job.submodules, place]);
  const outcome: SetupOutcome = { excluded: [], failure: null };

  await project.setupCache.provide(key, files, {
    stop,
    onWait: () => log.note("Set-up: another job is running it, and this one waits for its output."),
    async restore(entry) {
      log.note("Set-up: its inputs are unchanged, so its output comes from the cache.");
      await restoreOutput(workspace, entry);
      outcome.excluded = entry.excluded;
    },
    async run() {
      await discardOutput(workspace);
      await project.setupCache.useCaches((donor) => copyCaches(workspace, donor));
      if (files.some(({ path }) => /(^|\/)pnpm-(lock|workspace)\.yaml$/.test(path)))
        await keepPnpmStoreAtHome(workspace);
      await workspace.shell.run(SAVE_CHECKOUT);
      const skipped = placeFiles(workspace, job.files);
      const isWatched = setup.inputs === null && (await workspace.shell.text(WATCH_READS)) === "watching";
      log.note(`Set-up: ${setup.command}`);
      // An agent may have edited an install script, which could then send the secrets anywhere.
      if (holdsSecrets(job) && !setup.keepsCaches) network.setupHosts = project.setupCache.knownHosts();
      const ran = await runProjectCommand(context, "setup", setup);
      if (setup.keepsCaches) project.setupCache.learnHosts(network.askedBySetup);
      const used = setup.inputs === null ? await usedFiles(workspace, files, isWatched) : { read: [], listed: [] };
      // Or they would count as its output, and lie in the cache.
      await removeFiles(
        workspace,
        job.files.filter(({ path }) => !skipped.includes(path)),
      );
      const changed = await workspace.shell.list(UNDO_TRACKED_CHANGES);
      if (changed.length > 0)
        log.note(`Set-up: undid its changes to tracked files: ${changed.slice(0, 10).join(", ")}`);
      await undoSubmoduleRewrites(workspace, job.submodules);
      const { roots, excluded } = await findOutput(workspace, job.submodules);
      outcome.excluded = excluded;
      if (ran.exitCode === 0) {
        const listed = isWatched ? listingsThatCount(used.listed, used.read, inputs) : used.listed;
        const footprint: Footprint = { read: used.read, listed, roots };
        const entry = { ...footprint, key, excluded, footprintDigest: footprintDigest(footprint, files) };
        const cached = project.setupCache.add(entry, await exportOutput(workspace, roots));
        workspace.output = describePlaced(workspace, cached);
        if (setup.keepsCaches) project.setupCache.keepCachesOf(cached);
      } else {
        outcome.failure = ran;
      }
    },
  });
  return outcome;
}

const fixedPath = (workspace: Workspace) => workspace.launcher.sandbox.environment.PATH;

async function trackedFiles(workspace: Workspace): Promise<TrackedFile[]> {
  return (await workspace.shell.list("git ls-files -z --stage")).map((line) => {
    const tab = line.indexOf("\t");
    return { version: line.slice(0, tab), path: line.slice(tab + 1) };
  });
}

/**
 * Sets all access times far back, so that they show afterwards what the set-up has read. A probe tells whether the file
 * system keeps them. Folders come after their contents, as listing them is an access.
 */
const WATCH_READS = `cd "$WORK"
touch -t 200101010000 long-ago; echo >probe; mkdir -p probe-folder
find probe probe-folder tree -depth ! -path 'tree/.git/*' ! -type l -exec touch -a -t 200001010000 {} +
read -r line <probe; : probe-folder/*; echo >watched
[ -z "$(find probe probe-folder -prune ! -anewer long-ago)" ] && echo watching || :`;

/** A file that was removed, replaced or given other times no longer shows whether it was read, so it is not among these. */
const UNUSED = `cd "$WORK"; find tree ! -anewer long-ago \\( -type d -o ! -cnewer watched \\) -print0 || :`;

/** Where reads cannot be seen, everything counts as read. */
async function usedFiles(workspace: Workspace, files: TrackedFile[], isWatched: boolean) {
  const paths = files.map((file) => file.path);
  const folders = [".", ...new Set(paths.flatMap(ancestorsOf))];
  if (!isWatched) return { read: paths, listed: folders };
  const unused = new Set((await workspace.shell.list(UNUSED)).map((path) => posix.relative("tree", path) || "."));
  return { read: paths.filter((path) => !unused.has(path)), listed: folders.filter((path) => !unused.has(path)) };
}

/** During a merge, the files with conflicts are in no commit. */
const SAVE_CHECKOUT = `${REMOVE}
cd "$WORK"; remove saved-repository; cp -Rp tree/.git saved-repository
cp -p git/index saved-index; export GIT_INDEX_FILE="$WORK/saved-index"
[ ! -f tree/.git/MERGE_HEAD ] || git add -u`;

/**
 * Checks prove the commit, so tracked files go back to what they were, and so does .git, which is never cached.
 * Prints the files that had changed.
 */
const UNDO_TRACKED_CHANGES = `${REMOVE}
cd "$GIT_WORK_TREE"; umask 022
remove .git; mv "$WORK/saved-repository" .git
export GIT_INDEX_FILE="$WORK/saved-index"
git update-index -q --refresh >/dev/null
git diff-files -z --name-only >"$WORK/changed"
git checkout-index -f -u -z --stdin <"$WORK/changed"
cat "$WORK/changed"
if [ -f .git/MERGE_HEAD ]; then GIT_INDEX_FILE=$PWD/.git/index git update-index -q --unmerged --refresh >/dev/null
else cp -p "$GIT_INDEX_FILE" .git/index; mv "$GIT_INDEX_FILE" "$GIT_DIR/index"; fi`;

async function findOutput(
  workspace: Workspace,
  submodules: Submodule[],
): Promise<{ roots: string[]; excluded: string[] }> {
  const untracked = async (options: string, enter = "") =>
    (await workspace.shell.list(`${enter}\ngit ls-files -z --others ${options}`)).map((path) =>
      path.replace(/\/$/, ""),
    );
  const roots = await untracked("--directory");
  const filesOf = new Map(roots.map((root) => [root, [] as string[]]));
  for (const path of await untracked("")) {
    const root = [path, ...ancestorsOf(path)].find((part) => filesOf.has(part));
    if (root) filesOf.get(root)?.push(path);
  }
  for (const [number, submodule] of submodules.entries()) {
    // The set-up may have removed it.
    const inside = await untracked("--directory", enterSubmodule(submodule, number)).catch(() => []);
    roots.push(...inside.map((path) => `${submodule.path}/${path}`));
  }
  return {
    roots,
    excluded: [...filesOf].flatMap(([root, paths]) => (paths.length > MAX_NAMED_FILES ? [root] : paths)),
  };
}
