import { createHash } from "node:crypto";
import type { Snapshot } from "@/core/engine/events";
import { checksFor } from "@/core/engine/predicates";
import type { StoryState, Work } from "@/core/engine/state";
import { readPasses } from "@/core/prd/claim";
import { addedLines, readLearnings } from "@/core/progress";
import { filesWithMarkers } from "@/core/proof/markers";
import { type Change, findWeakening } from "@/core/proof/weakening";
import { buildCommit } from "../hub/commit-builder";
import { diffTrees } from "../hub/diff-trees";
import { redactSecrets } from "./leaks";
import { restoreOwned } from "./owned-files";
import type { Session } from "./session";

interface Comparison extends Change {
  /** Changed files that the product owns; `files` has the others. */
  owned: string[];
}

async function compare({ hub, ownedPaths }: Session, before: string, after: string): Promise<Comparison> {
  const all = await diffTrees(hub, before, after);
  return {
    files: all.filter(({ path }) => !ownedPaths.includes(path)),
    owned: all.map(({ path }) => path).filter((path) => ownedPaths.includes(path)),
    read: (side, path) => hub.readText(side === "before" ? before : after, path),
  };
}

export async function findMarkers({ files, read }: Change, conflicted: string[]): Promise<string[]> {
  const added = new Map<string, string[]>();
  for (const { path } of files) {
    const after = await read("after", path);
    if (after && /^[<=>|]{7}/m.test(after)) added.set(path, addedLines((await read("before", path)) ?? "", after));
  }
  return filesWithMarkers(added, conflicted);
}

/** The last look, whichever way the work came to land. `commit` may hold people's headings, so "=======" is none. */
export async function findLeftMarkers(session: Session, { conflicted }: StoryState, parent: string, commit: string) {
  if (conflicted.length === 0) return [];
  const { files, read } = await compare(session, await session.hub.treeOf(parent), await session.hub.treeOf(commit));
  return findMarkers({ files: files.filter(({ path }) => conflicted.includes(path)), read }, []);
}

/** What `commit` has that `base` does not, as one commit on `base` with the product's own files left as they were. */
export async function describeWork(session: Session, story: StoryState | null, base: string, commit: string) {
  const { hub, state } = session;
  const [baseTree, { tree, parents }] = await Promise.all([hub.treeOf(base), hub.commit(commit)]);
  const change = await compare(session, baseTree, tree);
  const checks = [...checksFor(state, story).values()];
  const isInShape = change.owned.length === 0 && parents.join() === base;
  const work: Work = {
    base,
    commit: isInShape
      ? commit
      : await buildCommit(hub, {
          tree,
          edits: await restoreOwned(session, baseTree),
          parent: base,
          message: story ? `Work on ${story.key}` : "Commits from the forge",
        }),
    digest: change.files.length === 0 ? null : createHash("sha1").update(JSON.stringify(change.files)).digest("hex"),
    findings: checks.length === 0 ? [] : await findWeakening(change, checks),
  };
  return { work, change };
}

export interface SnapshotFacts {
  commit: string;
  /** The commit that the iteration started from, and the run's head at that time. */
  start: string;
  base: string;
  /** It has claimed to be done already, so the PRD need not be read. */
  promised: boolean;
}

/** One that the repository had before the iteration says nothing. */
async function readStopFile(session: Session, { start, commit }: SnapshotFacts): Promise<string | null> {
  const { hub, state } = session;
  const read = async (from: string) => hub.readText(await hub.treeOf(from), state.settings.stopPath);
  const text = await read(commit);
  return text === null || text === (await read(start)) ? null : redactSecrets(session, text);
}

/** Of a step whose changes are dropped, only a stop file counts. Null if it wrote none. */
export async function inspectDropped(session: Session, facts: SnapshotFacts): Promise<Snapshot | null> {
  const stop = await readStopFile(session, facts);
  if (stop === null) return null;
  const work = { base: facts.base, commit: facts.start, digest: null, findings: [] };
  return { work, progressed: false, markedPassing: false, learnings: null, markers: [], stop };
}

export async function inspectSnapshot(session: Session, story: StoryState, facts: SnapshotFacts): Promise<Snapshot> {
  const { hub, progressPath } = session;
  const { tree, parents } = await hub.commit(facts.commit);
  // An agent that aborted a merge is still on an older base. Taking it for the newer would undo what landed between.
  const base = (await hub.mergeBase(parents[0] ?? facts.base, facts.base)) ?? facts.base;
  const { work, change } = await describeWork(session, story, base, facts.commit);
  const sinceStart = facts.start === base ? change : await compare(session, await hub.treeOf(facts.start), tree);
  // Learnings go into the database, other stories' prompts and the commit, where no agent can take a secret out again.
  const readRedacted = async (side: "before" | "after", path: string) =>
    redactSecrets(session, (await change.read(side, path)) ?? "");
  const { prdPath, id } = story.definition;
  const passes = async (side: "before" | "after", path: string) =>
    readPasses({ path, text: (await sinceStart.read(side, path)) ?? "" }, id);
  const mayHaveMarked = !facts.promised && prdPath !== null && sinceStart.owned.includes(prdPath);
  return {
    work,
    progressed: sinceStart.files.length > 0,
    markedPassing: mayHaveMarked && (await passes("after", prdPath)) && !(await passes("before", prdPath)),
    learnings: change.owned.includes(progressPath)
      ? readLearnings(await readRedacted("before", progressPath), await readRedacted("after", progressPath))
      : null,
    stop: sinceStart.owned.includes(session.state.settings.stopPath) ? await readStopFile(session, facts) : null,
    markers: story.conflicted.length > 0 ? await findMarkers(change, story.conflicted) : [],
  };
}
