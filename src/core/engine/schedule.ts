import { isSettled } from "../statuses";
import { isReviewStep } from "../workflow/schema";
import { dispatch, withdrawMisrouted } from "./dispatch";
import type { Draft } from "./draft";
import { reachDependents } from "./graph";
import { awaitsStartHook, enqueueHook, isClosingHook } from "./hooks";
import { iterationsLeft } from "./limits";
import { checksFor, hasIteration, isHalted, isTest, isWorkJob, parallelOf } from "./predicates";
import { nextPublish } from "./publishing";
import type { RunState, StoryState } from "./state";

/** Blocks what waits for a story that will not land, and frees what no longer does. */
export function updateBlocked(draft: Draft): void {
  const { stories } = draft.run;
  if (!stories.some(({ status }) => status === "failed" || status === "skipped" || status === "blocked")) return;
  const dead = stories.filter(({ status }) => status === "failed" || status === "skipped").map(({ key }) => key);
  const blockers = reachDependents(stories, dead, ({ status }) => status === "pending" || status === "blocked");
  for (const { key, status, detail } of stories) {
    const blocker = blockers.get(key);
    if (blocker !== undefined) {
      const why = `It depends on ${blocker}, which ${draft.story(blocker).status === "failed" ? "failed" : "was skipped"}.`;
      if (status !== "blocked" || detail !== why) draft.update(key, { status: "blocked", detail: why });
    } else if (status === "blocked") {
      draft.update(key, { status: "pending", detail: null });
    }
  }
}

/** Work that is about to land first, then priority, the longest remaining chain, and the PRD's order. */
export function byUrgency(run: RunState): (a: StoryState, b: StoryState) => number {
  const stage = ({ step }: StoryState) => (isLandingStep(run, step) ? 0 : 1);
  return (a, b) =>
    stage(a) - stage(b) ||
    a.definition.priority - b.definition.priority ||
    b.chain - a.chain ||
    a.position - b.position;
}

export function isLandingStep({ workflow }: RunState, step: string | null): boolean {
  return step === workflow.routes?.review || step === workflow.routes?.conflict;
}

/** Stories whose dependencies have landed and that have no iteration yet. */
export function readyStories(draft: Draft): StoryState[] {
  const { run } = draft;
  const reverting = run.stories
    .filter(({ definition, status }) => definition.reverts && !isSettled(status))
    .map(({ definition }) => definition.reverts?.key);
  const hasLanded = (key: string) => draft.story(key).status === "done" && !reverting.includes(key);
  return run.stories.filter(
    ({ key, status, definition }) =>
      status === "pending" && definition.dependsOn.every(hasLanded) && !hasIteration(run, key),
  );
}

function mayStartWork(run: RunState): boolean {
  return run.intent === "run" && !run.ending && !run.holdOff;
}

/** A review finishes the iteration before it, so it still starts in a run that is winding down. */
function mayStartReview(run: RunState): boolean {
  return !isHalted(run) && run.ending?.status !== "needs_attention" && !run.holdOff?.reason;
}

function scheduleIterations(draft: Draft): void {
  const { run } = draft;
  const parallel = parallelOf(run);
  // One at a time means in order: the next story must see this one's work, so it waits for the landing.
  const landing = parallel === 1 ? run.stories.filter(({ status }) => status === "checking").length : 0;
  let room = parallel - landing - run.jobs.filter((job) => job.kind === "iteration").length;
  if (room <= 0) return;
  let allowance = mayStartWork(run) ? iterationsLeft(run) : 0;
  // Money is shared out as if every story that is not done came to run, so that a late one finds some.
  let candidates = run.stories.filter(({ status }) => status !== "done" && status !== "running").length;
  for (const story of readyStories(draft).sort(byUrgency(run))) {
    const isReview = isReviewStep(run.workflow, story.step);
    if (isReview ? !mayStartReview(run) : allowance <= 0 || !mayStartWork(run)) continue;
    if (!dispatch(draft, story, Math.min(room, candidates--))) continue;
    if (!isReview) allowance--;
    if (--room === 0) return;
  }
}

function scheduleChecks(draft: Draft): void {
  const { run } = draft;
  if (run.holdOff?.reason?.code === "backoff") return;
  if (!run.baseChecked || awaitsStartHook(run)) {
    const hasPurpose = isTest(run) || run.stories.some(({ status }) => !isSettled(status));
    const wanted = run.intent === "run" && !run.ending && hasPurpose;
    if (!wanted || run.jobs.length > 0) return;
    if (awaitsStartHook(run)) enqueueHook(draft, "onStart");
    else
      draft.enqueue({
        kind: "checks",
        storyKey: null,
        step: null,
        commit: run.head,
        checks: [...checksFor(run, null).keys()],
      });
  }
  run.queue = run.queue.map((entry) => {
    if (entry.results || entry.jobId) return entry;
    const { storyKey, commit, checks } = entry;
    return { ...entry, jobId: draft.enqueue({ kind: "checks", storyKey, step: null, commit, checks }).id };
  });
}

/** Takes back jobs that were queued before a pause, a limit or a wait came into force. */
function withdrawUnwanted(draft: Draft): void {
  const { run } = draft;
  // A plain delay spaces out new work; what is already queued has had its wait.
  const workAllowed =
    mayStartWork({ ...run, holdOff: run.holdOff?.reason ? run.holdOff : null }) && iterationsLeft(run) >= 0;
  draft.cancelJobs((job) => {
    if (job.startedAt !== null || isClosingHook(job)) return false;
    if (isHalted(run)) return true;
    if (job.kind === "checks") return job.storyKey === null && (run.intent !== "run" || run.ending !== null);
    return isWorkJob(run, job) ? !workAllowed : !mayStartReview(run);
  });
}

export function schedule(draft: Draft): void {
  const { run, world } = draft;
  if (run.holdOff && run.holdOff.until <= world.now) run.holdOff = null;
  run.heldBack = null;
  withdrawUnwanted(draft);
  withdrawMisrouted(draft);
  if (isHalted(run)) return;
  scheduleChecks(draft);
  if (run.baseChecked && !awaitsStartHook(run) && !nextPublish(run)) scheduleIterations(draft);
}
