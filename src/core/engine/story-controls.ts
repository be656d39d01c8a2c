import { UserError } from "../errors";
import { isAtRest, isHeldChange, type StoryStatus } from "../statuses";
import { admitClaim, workDigest } from "./attempts";
import type { Draft } from "./draft";
import type { StoryControl } from "./events";
import { truncateQueue } from "./merge-queue";
import { hasIteration } from "./predicates";
import { acceptDraft, answerQuestion } from "./questions";
import { freshAllowance, reopen } from "./run-controls";
import type { StoryState } from "./state";

const UNFINISHED: StoryStatus[] = ["pending", "running", "checking", "needs_attention", "failed", "blocked"];

function requireStatus(story: StoryState, allowed: StoryStatus[], act: string): void {
  if (allowed.includes(story.status)) return;
  throw new UserError("conflict", `${story.key} cannot be ${act}: its status is "${story.status}".`);
}

/** Ends whatever is being done for a story. Its work is kept. */
export function withdrawStory(draft: Draft, key: string): void {
  truncateQueue(
    draft,
    draft.run.queue.findIndex(({ storyKey }) => storyKey === key),
  );
  draft.cancelJobs((job) => job.storyKey === key);
  draft.update(key, { clashesWith: null, hold: null });
}

/** Lets a change go through the checks although the run was aborted, without starting its agents again. */
export function allowLanding({ run }: Draft): void {
  if (!isAtRest(run.status)) return;
  if (run.intent === "abort") run.intent = "stop";
  run.ending &&= { ...run.ending, cutShort: false };
}

function withNote(story: StoryState, note: string | undefined): string[] {
  return note ? [...story.notes, note] : story.notes;
}

export function retryStory(draft: Draft, story: StoryState, note: string | undefined): void {
  withdrawStory(draft, story.key);
  freshAllowance(draft, story, { notes: withNote(story, note) });
  reopen(draft);
}

function heldChange(story: StoryState, act: string) {
  if (isHeldChange(story.hold)) return story.hold;
  throw new UserError("conflict", `${story.key} has no held change that could be ${act}.`);
}

function approve(draft: Draft, story: StoryState, seenCommit: string | undefined): void {
  const hold = heldChange(story, "approved");
  if (seenCommit && seenCommit !== story.work?.commit) {
    throw new UserError("conflict", `The change to ${story.key} is no longer the one that you saw. Look at it again.`);
  }
  const digest = workDigest(story);
  draft.recordAct("story.approved", `Approved the held change to ${story.key}`, story.key);
  if (hold.kind === "approval" && hold.of === "iteration") {
    draft.update(story.key, { status: "pending", hold: null, detail: null });
    return;
  }
  draft.update(story.key, hold.kind === "no_verdict" ? { reviewed: digest } : { approved: digest });
  admitClaim(draft, story.key);
  allowLanding(draft);
}

function handBack(draft: Draft, story: StoryState, control: Extract<StoryControl, { type: "handback" }>): void {
  if (story.hold?.kind !== "takeover") throw new UserError("conflict", `${story.key} has not been taken over.`);
  if (hasIteration(draft.run, story.key))
    throw new UserError("conflict", `The agent on ${story.key} has not stopped yet.`);
  const unlanded = story.definition.dependsOn.find((key) => draft.story(key).status !== "done");
  if (control.to === "checks" && unlanded) {
    throw new UserError("conflict", `${story.key} cannot land before ${unlanded}, on which it depends.`);
  }
  const { work, to, note } = control;
  if (to === "checks" && work.digest === null) {
    const fix = "Commit your work first, or mark the story done.";
    throw new UserError("bad_input", `That commit changes nothing for ${story.key}. ${fix}`);
  }
  freshAllowance(draft, story, { work, notes: withNote(story, note), stalled: false });
  draft.recordAct("story.handed_back", `Handed ${story.key} back to the ${to}`, story.key);
  if (to === "agent") {
    reopen(draft);
    return;
  }
  // A person's own commits need no agent's review. An agent's work that comes back as it was still does.
  if (work.digest !== workDigest(story)) draft.update(story.key, { reviewed: work.digest });
  admitClaim(draft, story.key);
  allowLanding(draft);
}

export function applyStoryControl(draft: Draft, control: StoryControl): void {
  const story = draft.story(control.storyKey);
  const { key } = story;
  const { now, actorName } = draft.world;
  switch (control.type) {
    case "retry":
      if (story.status === "blocked") throw new UserError("conflict", `${key} is blocked. ${story.detail}`);
      requireStatus(story, ["pending", "needs_attention", "failed", "skipped"], "retried");
      draft.recordAct("story.retried", `Retried ${key}`, key);
      retryStory(draft, story, control.note);
      return;
    case "answer":
      answerQuestion(draft, story, control);
      return;
    case "acceptDraft":
      acceptDraft(draft, story, control.prdId);
      return;
    case "skip":
      requireStatus(story, UNFINISHED, "skipped");
      withdrawStory(draft, key);
      draft.update(key, { status: "skipped", detail: `Skipped by ${actorName}.`, endedAt: now });
      draft.recordAct("story.skipped", `Skipped ${key}`, key);
      return;
    case "markDone":
      requireStatus(story, [...UNFINISHED, "skipped"], "marked done");
      withdrawStory(draft, key);
      draft.update(key, { status: "done", proof: "unverified", detail: `Marked done by ${actorName}.`, endedAt: now });
      draft.recordAct("story.marked_done", `Marked ${key} done, unverified`, key);
      return;
    case "approve":
      approve(draft, story, control.commit);
      return;
    case "reject": {
      const hold = heldChange(story, "rejected");
      const evidence = hold.kind === "weakens_proof" ? `It weakens the checks:\n${hold.findings.join("\n")}` : "";
      draft.recordAct("story.rejected", `Rejected the held change to ${key}`, key);
      retryStory(draft, story, control.note);
      const summary = "A person rejected the change.";
      draft.update(key, { failure: { kind: "rejected", summary, evidence }, detail: summary });
      return;
    }
    case "takeover":
      if (story.hold?.kind === "takeover") return;
      requireStatus(story, [...UNFINISHED, "skipped"], "taken over");
      withdrawStory(draft, key);
      draft.update(key, {
        status: "needs_attention",
        hold: { kind: "takeover", by: actorName },
        detail: `${actorName} has taken it over.`,
        endedAt: null,
      });
      draft.recordAct("story.taken_over", `Took ${key} over`, key);
      return;
    case "handback":
      handBack(draft, story, control);
      return;
  }
}
