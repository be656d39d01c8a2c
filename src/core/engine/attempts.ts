import { listSome } from "../text";
import { STOP_OK } from "../workflow/schema";
import { whyApproval } from "./approval";
import type { Draft } from "./draft";
import { fingerprint } from "./fingerprint";
import { climbLadder } from "./ladder";
import type { Failure, Hold, StoryState } from "./state";
import { follow, followRed, needsChecks, reworkStep } from "./walk";

/** What a review or an approval binds to. */
export function workDigest(story: StoryState): string {
  return story.work?.digest ?? "";
}

export function holdStory(draft: Draft, key: string, hold: Hold, detail: string): void {
  draft.update(key, { status: "needs_attention", hold, detail });
  draft.record("story.held", `${key} needs a person. ${detail}`, key);
}

/** Takes a claim of done to its next gate: review, approval, then the merge queue. */
export function admitClaim(draft: Draft, key: string): void {
  const story = draft.story(key);
  const { settings, workflow } = draft.run;
  const digest = workDigest(story);
  const findings = story.work?.findings ?? [];
  const approval = story.approved === digest ? null : whyApproval(draft.run, story);
  if (workflow.routes && (settings.review || digest === "") && story.reviewed !== digest) {
    const detail =
      digest === "" ? "It claims to be done with no change, so it is reviewed." : "Waiting for its review.";
    draft.update(key, { status: "pending", step: workflow.routes.review, hold: null, detail });
  } else if (findings.length > 0 && story.approved !== digest) {
    holdStory(
      draft,
      key,
      { kind: "weakens_proof", findings },
      `The change weakens the checks: ${listSome(findings, 3)}.`,
    );
  } else if (approval) {
    holdStory(draft, key, { kind: "approval", of: "claim" }, approval);
  } else if (!needsChecks(story)) {
    leaveStep(draft, key);
  } else {
    draft.update(key, { status: "checking", step: reworkStep(workflow, story), hold: null, detail: null });
  }
}

function whyGiveUp(draft: Draft, story: StoryState, isFailure: boolean): string | null {
  const { maxStoryIterations, maxFailures, onFailure } = draft.run.settings;
  if (story.definition.carriesEdits && story.iterations === 0) return "Edit the PRD again, or skip this.";
  const repeats = story.streak?.count ?? 0;
  if (isFailure && repeats >= maxFailures) {
    return story.stalled
      ? `No progress in ${repeats} iterations running.`
      : `The same failure ${repeats} times running.`;
  }
  // A standing story is the whole run, which has its own limit.
  if (!story.walk && story.iterations - story.forgiven >= maxStoryIterations) {
    return `It reached its limit of ${maxStoryIterations} ${maxStoryIterations === 1 ? "iteration" : "iterations"}.`;
  }
  return isFailure && onFailure === "skip" ? "The project gives a story up at its first failure." : null;
}

/** An attempt did not land: the story goes round again with the evidence, or fails. */
export function sendBack(draft: Draft, key: string, failure: Failure): void {
  const { streak: before, stalled } = draft.story(key);
  // An iteration that got somewhere and simply did not finish is the loop working as it should.
  const isFailure = failure.kind !== "unfinished" || stalled;
  const current = fingerprint(`${failure.summary} ${failure.evidence}`);
  const repeated = before && (stalled || before.fingerprint === current);
  const streak = isFailure ? { fingerprint: current, count: repeated ? before.count + 1 : 1 } : null;
  const step = reworkStep(draft.run.workflow, draft.story(key));
  draft.update(key, { status: "pending", step, failure, streak, detail: failure.summary });
  if (isFailure && failure.kind !== "conflict") climbLadder(draft, key);
  const story = draft.story(key);

  const reason = whyGiveUp(draft, story, isFailure);
  if (reason) {
    const detail = `${reason} ${failure.summary}`;
    draft.update(key, { status: "failed", detail, endedAt: draft.world.now });
    draft.record("story.failed", `${key} failed. ${detail}`, key);
  }
  if (isFailure && draft.run.settings.onFailure === "stop") {
    const text = `The project stops at the first failure. ${key}: ${failure.summary}`;
    draft.run.ending ??= { status: "stopped", code: "stop_on_failure", text };
  }
}

/** A standing story's iteration has landed, or had nothing to land: the story goes where that iteration leads. */
export function leaveStep(draft: Draft, key: string): void {
  const { walk, work, step } = draft.story(key);
  const { redChecks } = draft.run;
  draft.update(key, { status: "pending", hold: null });
  if (walk?.next?.route === STOP_OK && redChecks.length > 0) {
    sendBack(draft, key, { kind: "checks", summary: `These checks still fail: ${listSome(redChecks)}.`, evidence: "" });
    followRed(draft, key);
    return;
  }
  if (!work?.digest && !walk?.intake) draft.update(key, { failure: null, streak: null });
  if (!walk?.chosen) follow(draft, key, walk?.next ?? { route: step, note: null });
}
