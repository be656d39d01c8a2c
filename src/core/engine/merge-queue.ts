import { posix } from "pathe";
import picomatch from "picomatch";
import stripAnsi from "strip-ansi";
import { hasPassed, SETUP_CHECK_NAME } from "../checks";
import { keepEnd, listSome } from "../text";
import { leaveStep, sendBack } from "./attempts";
import type { Draft } from "./draft";
import type { BuildEvent } from "./events";
import { handleFault } from "./faults";
import { freshProgress } from "./initial";
import { checksFor, isHalted, parallelOf } from "./predicates";
import type { Bookkeeping, Candidate, Failure, RunState, StoryState } from "./state";
import { separateEdits } from "./unlanded-edits";
import { conflictStep, followRed, updateWalk } from "./walk";

type Results = NonNullable<Candidate["results"]>;

const EVIDENCE_BYTES = 3_000;

function bindingFailures(run: Bookkeeping, results: Results): Results {
  return results.filter((result) => !hasPassed(result) && !result.advisory && !run.redChecks.includes(result.name));
}

/** A check that is still red may turn green ahead of a candidate, so this can only become true, never false. */
export function hasFailed(run: Bookkeeping, candidate: Candidate): boolean {
  return bindingFailures(run, candidate.results ?? []).length > 0;
}

/** The story whose candidate the hub should build next, and the commit to build it on. */
export function nextBuild(run: RunState): { story: StoryState; parent: string } | null {
  const { queue } = run;
  // Whatever is stacked on a failed candidate is rebuilt, whether or not that failure comes to count.
  if (isHalted(run) || queue.length >= parallelOf(run) || queue.some((entry) => hasFailed(run, entry))) return null;
  if (!run.baseChecked) return null;
  const story = run.stories.find(
    ({ status, clashesWith, key, definition }) =>
      status === "checking" &&
      clashesWith === null &&
      // An edit brings the whole file, with the marks of what has landed, so nothing may be ahead of it.
      !queue.some((entry) => entry.storyKey === key || definition.carriesEdits),
  );
  return story ? { story, parent: queue.at(-1)?.commit ?? run.head } : null;
}

function sendToResolver(draft: Draft, key: string): void {
  const { head } = draft.run;
  if (draft.story(key).conflictHead === head) {
    const summary = "The merge was given up, so its changes still conflict with the run branch.";
    draft.record("story.conflicted", `${key}: ${summary}`, key);
    sendBack(draft, key, { kind: "conflict", summary, evidence: "" });
    return;
  }
  const summary = "Its changes conflict with work that landed meanwhile.";
  draft.update(key, {
    status: "pending",
    step: conflictStep(draft.run.workflow, draft.story(key)),
    detail: summary,
    failure: { kind: "conflict", summary, evidence: "" },
    conflictHead: head,
    clashesWith: null,
    // Losing a race is not the story's fault. Each one takes another story's landing, so they are finite.
    forgiven: draft.story(key).forgiven + 1,
  });
  draft.record("story.conflicted", `${key}: ${summary}`, key);
}

/** A plain path may name a folder, and then stands for all that is in it. */
function withContents(path: string): string[] {
  return /[*!]/.test(path) && !path.endsWith("/") ? [path] : [path, posix.join(".", path, "**")];
}

export function applyBuild(draft: Draft, event: BuildEvent): void {
  const { run } = draft;
  const key = event.storyKey;
  if (event.type === "buildFailed") {
    const message = `The commit for ${key} could not be built. ${event.message}`;
    handleFault(draft, key, { ask: "infrastructure", message });
  } else if (event.type === "refused") {
    draft.record("story.refused", `${key}: ${event.summary}`, key);
    sendBack(draft, key, { kind: "rejected", summary: event.summary, evidence: "" });
  } else if (event.type === "clashed") {
    const tip = run.queue.at(-1);
    if (tip)
      draft.update(key, { clashesWith: tip.commit, detail: `Waiting for ${tip.storyKey}, with which it conflicts.` });
    else sendToResolver(draft, key);
  } else {
    const checks = [...checksFor(run, draft.story(key))]
      .filter(([name, { paths }]) => {
        if (!paths?.length || run.redChecks.includes(name)) return true;
        const matches = picomatch(paths.flatMap(withContents), { dot: true });
        return event.changedFiles.some((file) => matches(file));
      })
      .map(([name]) => name);
    const results = checks.length === 0 ? [] : null;
    run.queue = [...run.queue, { storyKey: key, commit: event.commit, checks, jobId: null, results }];
  }
}

/** Drops the candidates from `index` on. Their stories stay in line, and are built again. */
export function truncateQueue(draft: Draft, index: number): void {
  const dropped = draft.run.queue.slice(index);
  if (index < 0 || dropped.length === 0) return;
  draft.run.queue = draft.run.queue.slice(0, index);
  draft.cancelJobs((job) => dropped.some((entry) => entry.jobId === job.id));
  for (const { key, clashesWith } of draft.run.stories) {
    if (dropped.some((entry) => entry.commit === clashesWith)) draft.update(key, { clashesWith: null, detail: null });
  }
}

function describeFailedChecks(failed: Results): Failure {
  const share = Math.floor(EVIDENCE_BYTES / Math.min(failed.length, 3));
  const evidence = failed.slice(0, 3).map(({ name, outcome, exitCode, tail }) => {
    const how = outcome === "timeout" ? "timed out" : `exited with code ${exitCode}`;
    return `${name} ${how}:\n${keepEnd(stripAnsi(tail).trim(), share)}`;
  });
  const names = listSome(failed.map(({ name }) => name));
  return {
    kind: "checks",
    summary: `${failed.length > 1 ? "Checks" : "A check"} failed: ${names}.`,
    evidence: evidence.join("\n\n"),
  };
}

function takeBack(draft: Draft, { key, redo }: { key: string; redo: boolean }, revertKey: string): void {
  const { iterations, costUsd, spend, notes } = draft.story(key);
  const fresh = { ...freshProgress(draft.run.workflow), iterations, forgiven: iterations, costUsd, spend, notes };
  const detail = `Taken back by ${revertKey}.`;
  draft.update(key, redo ? { ...fresh, detail } : { ...fresh, detail, status: "skipped", endedAt: draft.world.now });
}

function land(draft: Draft, { storyKey, commit }: Candidate, results: Results): void {
  const { run, world } = draft;
  const setupPassed = !results.some(({ name }) => name === SETUP_CHECK_NAME);
  run.redChecks = run.redChecks.filter((red) =>
    red === SETUP_CHECK_NAME ? !setupPassed : !results.some((result) => result.name === red && hasPassed(result)),
  );
  const verified = run.redChecks.length === 0 && results.some((result) => !result.advisory);
  const doubt = run.redChecks.length > 0 ? `Still failing: ${listSome(run.redChecks)}.` : "No check vouches for it.";
  run.head = commit;
  // An edit empties the queue, so whatever lands was built with it, unless the edit has its own story.
  if (!run.unlandedEdits?.hasStory || draft.story(storyKey).definition.carriesEdits) run.unlandedEdits = null;
  run.queue = run.queue.slice(1);
  if (draft.story(storyKey).walk) {
    draft.update(storyKey, { commit, work: null, approved: null, conflicted: [] });
    updateWalk(draft, storyKey, { intake: null, refused: null });
    draft.record("step.landed", `${storyKey}: ${draft.story(storyKey).step} landed as ${commit.slice(0, 7)}`, storyKey);
    leaveStep(draft, storyKey);
    return;
  }
  const { definition } = draft.update(storyKey, {
    status: "done",
    commit,
    proof: verified ? "verified" : "unverified",
    detail: verified ? null : doubt,
    work: null,
    failure: null,
    streak: null,
    learnings: [],
    endedAt: world.now,
  });
  draft.record(
    "story.landed",
    `${storyKey} landed as ${commit.slice(0, 7)}${verified ? "" : " (unverified)"}`,
    storyKey,
  );
  if (definition.reverts) takeBack(draft, definition.reverts, storyKey);
  for (const story of run.stories) if (story.clashesWith === commit) sendToResolver(draft, story.key);
}

/** Lands what has passed at the front. A failure counts only there, where nothing unproven lies under it. */
export function advanceQueue(draft: Draft): void {
  const { run } = draft;
  for (let first = run.queue[0]; first?.results; first = run.queue[0]) {
    const failed = bindingFailures(run, first.results);
    if (failed.length === 0) {
      land(draft, first, first.results);
      continue;
    }
    const failure = describeFailedChecks(failed);
    truncateQueue(draft, 0);
    draft.record("checks.failed", `${first.storyKey}: ${failure.summary}`, first.storyKey);
    // An edit of the PRD that it took along may be the cause, which no agent can mend. Each is now checked alone.
    if (separateEdits(draft)) continue;
    sendBack(draft, first.storyKey, failure);
    followRed(draft, first.storyKey);
  }
  const failedIndex = run.queue.findIndex((entry) => hasFailed(run, entry));
  if (failedIndex >= 0) truncateQueue(draft, failedIndex + 1);
}
