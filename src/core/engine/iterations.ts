import stripAnsi from "strip-ansi";
import { COMPLETION_MARKER } from "../claim";
import { formatDuration } from "../format";
import { criteriaOf, parseVerdicts } from "../proof/verdicts";
import type { IterationOutcome } from "../statuses";
import { keepEnd, keepStart, listSome, oneLine } from "../text";
import { keepsChanges } from "../workflow/schema";
import { admitClaim, holdStory, sendBack, workDigest } from "./attempts";
import { noteRoute } from "./dispatch";
import type { Draft } from "./draft";
import type { IterationEnded, JobEvent, Snapshot } from "./events";
import { clearFaults, type Fault, handleFault, providerFault } from "./faults";
import { isWorkJob } from "./predicates";
import { askPerson, findQuestion } from "./questions";
import { bookIteration } from "./spending";
import type { ActiveJob, Failure, Verdict } from "./state";
import { deliverNotes, obeyStopFile } from "./steering";
import { planMove, wishOf } from "./steps";
import { conflictStep, reworkStep, updateWalk } from "./walk";

const EVIDENCE_BYTES = 3_000;
const CLAIM = { outcome: "claimed", summary: "The agent claims to be done." } as const;

type IterationJob = ActiveJob & { storyKey: string };

export function isIteration(job: ActiveJob): job is IterationJob {
  return job.kind === "iteration";
}

export function startIteration(draft: Draft, job: IterationJob, claim: Extract<JobEvent, { type: "claimed" }>): void {
  const { run, world } = draft;
  const story = draft.story(job.storyKey);
  const startedAt = story.startedAt ?? world.now;
  noteRoute(draft, job);
  if (!isWorkJob(run, job)) {
    draft.update(story.key, { status: "running", detail: "Under review.", startedAt });
    draft.record("review.started", `${story.key}: review started`, story.key);
    return;
  }
  const conflicts = [...claim.conflicts, ...(claim.intake?.conflicts ?? [])];
  const conflict = conflictStep(run.workflow, story);
  const step = conflicts.length > 0 ? conflict : story.step === conflict ? reworkStep(run.workflow, story) : story.step;
  updateWalk(draft, story.key, { next: null, intake: claim.intake === undefined ? story.walk?.intake : claim.intake });
  const conflicted = [...new Set([...story.conflicted, ...conflicts])];
  const detail = conflicts.length > 0 ? `Resolving conflicts in ${listSome(conflicts, 3)}.` : null;
  draft.updateJob(job.id, { step });
  draft.update(story.key, { status: "running", step, detail, conflicted, startedAt, iterations: story.iterations + 1 });
  if (job.route) draft.update(story.key, { workedBy: [job.route.agent, job.route.model].filter(Boolean).join(" ") });
  // Two steps may both change nothing, and an approval of one is none of the other.
  if (story.walk) draft.update(story.key, { approved: null });
  // A run that was started or restarted at this step is past the place to stop.
  if (story.walk?.stopBefore === step) updateWalk(draft, story.key, { stopBefore: null });
  run.iterations++;
  if (!run.hooks.hasWorked) run.hooks = { ...run.hooks, hasWorked: true };
  deliverNotes(draft, job.id, draft.story(story.key));
  const inRun = run.iterations === story.iterations + 1 ? "" : ` (${run.iterations} of the run)`;
  draft.record("iteration.started", `${story.key}: iteration ${story.iterations + 1} started${inRun}`, story.key);
  if (run.once) run.ending ??= { status: "stopped", code: "once", text: "It was asked to run one iteration." };
}

function judge(draft: Draft, job: IterationJob, outcome: IterationOutcome, summary: string, verdicts?: Verdict[]) {
  draft.effects.push({ type: "judged", jobId: job.id, outcome, summary, verdicts: verdicts ?? null });
  draft.record("iteration.ended", `${job.storyKey}: ${summary}`, job.storyKey);
}

function keepWork(draft: Draft, job: IterationJob, snapshot: Snapshot | null): void {
  if (typeof snapshot?.stop === "string") obeyStopFile(draft, job.storyKey, snapshot.stop);
  if (!keepsChanges(draft.run.workflow, job.step)) return;
  const story = draft.story(job.storyKey);
  draft.update(story.key, {
    work: snapshot?.work ?? story.work,
    stalled: !snapshot?.progressed,
    learnings: snapshot?.learnings ? [...story.learnings, snapshot.learnings] : story.learnings,
  });
}

/** An iteration that ended through no fault of its story gives the story its turn back. */
function giveBack(draft: Draft, job: IterationJob, outcome: "fault" | "cancelled", summary: string): void {
  judge(draft, job, outcome, summary);
  const story = draft.story(job.storyKey);
  if (story.status === "running") draft.update(story.key, { status: "pending", detail: summary });
  if (!isWorkJob(draft.run, job)) return;
  draft.update(story.key, { failure: story.failure ?? { kind: "interrupted", summary, evidence: "" } });
  if (outcome === "cancelled") {
    draft.update(story.key, { forgiven: story.forgiven + 1 });
  } else {
    draft.update(story.key, {
      iterations: story.iterations - 1,
      forgiven: Math.min(story.forgiven, story.iterations - 1),
    });
    draft.run.iterations--;
  }
}

export function interruptIteration(draft: Draft, job: IterationJob, fault: Fault, snapshot: Snapshot | null): void {
  keepWork(draft, job, snapshot);
  if (job.cancelled) {
    giveBack(draft, job, "cancelled", "It was stopped. Its work is kept.");
    return;
  }
  giveBack(draft, job, "fault", keepStart(oneLine(fault.message), 500));
  handleFault(draft, job.storyKey, fault);
}

/** Null for an iteration that did not fail. */
function describeError(draft: Draft, event: IterationEnded): { outcome: IterationOutcome; summary: string } | null {
  const { iterationTimeoutMs, idleTimeoutMs } = draft.run.settings;
  if (event.limit) return { outcome: "error", summary: keepStart(oneLine(event.limit), 500) };
  if (event.end === "timeout") {
    return { outcome: "timeout", summary: `The agent timed out after ${formatDuration(iterationTimeoutMs)}.` };
  }
  if (event.end === "idle")
    return { outcome: "idle", summary: `The agent was silent for ${formatDuration(idleTimeoutMs)}.` };
  if (event.failure)
    return { outcome: "error", summary: `The agent failed: ${keepStart(oneLine(event.failure.message), 300)}` };
  if (event.end === "exited" && event.exitCode !== 0) {
    const hint =
      event.exitCode === 127 ? " (not found: the sandbox has only committed files and the worker's PATH)" : "";
    return { outcome: "error", summary: `The agent exited with code ${event.exitCode}${hint}.` };
  }
  return null;
}

function endWork(draft: Draft, job: IterationJob, event: IterationEnded): void {
  const { run, world } = draft;
  const key = job.storyKey;
  const lastWords = keepEnd(event.finalMessage.replaceAll(COMPLETION_MARKER, "").trim(), EVIDENCE_BYTES);
  const retry = (outcome: IterationOutcome, failure: Failure) => {
    judge(draft, job, outcome, failure.summary);
    sendBack(draft, key, failure);
    if (run.settings.approval === "iteration" && draft.story(key).status === "pending") {
      holdStory(
        draft,
        key,
        { kind: "approval", of: "iteration" },
        `Its next iteration waits for approval. ${failure.summary}`,
      );
    }
  };
  const resumeAt = world.now + run.settings.delayMs;
  if (resumeAt > (run.holdOff?.until ?? world.now)) run.holdOff = { until: resumeAt, reason: null };

  const error = describeError(draft, event);
  const story = draft.story(key);
  const isClaimed = event.promised || (story.walk ? wishOf(draft, story, event) : event.snapshot?.markedPassing);
  const question = findQuestion(draft, key, event, Boolean(isClaimed));
  if (error) {
    const evidence = keepEnd(stripAnsi(event.stderrTail).trim(), EVIDENCE_BYTES) || lastWords;
    retry(error.outcome, { kind: "error", summary: error.summary, evidence });
  } else if (question) {
    judge(draft, job, "asked", "The agent asked a person.");
    askPerson(draft, key, question);
  } else if (!isClaimed && !story.walk) {
    const summary = `The agent ${event.snapshot?.progressed ? "made changes but" : "changed nothing and"} did not claim to be done.`;
    retry("unfinished", { kind: "unfinished", summary, evidence: lastWords });
  } else if (event.snapshot?.markers.length) {
    retry("claimed", {
      kind: "conflict",
      summary: `Conflict markers are left in ${listSome(event.snapshot.markers)}.`,
      evidence: "",
    });
  } else {
    const { outcome, summary } = story.walk ? planMove(draft, story, event) : CLAIM;
    judge(draft, job, outcome, summary);
    draft.update(key, { outcome: keepEnd(lastWords, 400) || null });
    admitClaim(draft, key);
  }
}

function endReview(draft: Draft, job: IterationJob, event: IterationEnded): void {
  const story = draft.story(job.storyKey);
  const error = describeError(draft, event);
  const verdicts = error ? null : parseVerdicts(event.finalMessage, criteriaOf(story.definition));
  if (!verdicts) {
    const summary = error
      ? `The review gave no verdict. ${error.summary}`
      : "The reviewer gave no well-formed verdict.";
    const unchanged = workDigest(story) === "";
    judge(draft, job, error?.outcome ?? "unfinished", summary);
    const claim = unchanged ? "It claims to be done with no change. " : "";
    holdStory(draft, story.key, { kind: "no_verdict", unchanged }, `${claim}${summary}`);
    return;
  }
  const unmet = verdicts.filter(({ met }) => !met);
  const summary = `The review found ${verdicts.length - unmet.length} of ${verdicts.length} criteria met.`;
  judge(draft, job, "reviewed", summary, verdicts);
  if (unmet.length > 0) {
    const evidence = unmet.map(({ criterion, evidence }) => `Not met: ${criterion}\n${evidence}`).join("\n\n");
    sendBack(draft, story.key, { kind: "review", summary, evidence: keepStart(evidence, EVIDENCE_BYTES) });
  } else {
    draft.update(story.key, { reviewed: workDigest(story) });
    admitClaim(draft, story.key);
  }
}

export function endIteration(draft: Draft, job: IterationJob, event: IterationEnded): void {
  const { run } = draft;
  bookIteration(draft, job, event);
  const fault = event.failure && job.route && providerFault(draft, event.failure, job.route.payer);
  if (fault || job.cancelled || event.end === "cancelled") {
    const stopped = { wait: "backoff", message: "The worker stopped it.", firstWaitMs: 0 } as const;
    interruptIteration(draft, job, fault ?? stopped, event.snapshot);
    return;
  }
  clearFaults(draft, job.storyKey);
  keepWork(draft, job, event.snapshot);
  // It goes on with what the budgets still allow. One that spent nothing would never get further, and so has failed.
  if (event.failure?.kind === "budget" && event.costUsd) {
    giveBack(draft, job, "cancelled", "It used up the money that was set aside for it. Its work is kept.");
  } else if (isWorkJob(run, job)) {
    endWork(draft, job, event);
  } else {
    endReview(draft, job, event);
  }
}
