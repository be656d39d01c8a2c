import { UserError } from "../errors";
import { isSettled } from "../statuses";
import { isFor, MAX_NOTES, withNote } from "../steering/notes";
import { keepStart, oneLine } from "../text";
import { isReviewStep } from "../workflow/schema";
import type { Draft } from "./draft";
import type { Steering } from "./events";
import type { StoryState } from "./state";
import { withdrawStory } from "./story-controls";
import { reworkStep } from "./walk";

const MAX_RECEIPTS = 5;

/** Whatever is about to land goes back to its agent, who would otherwise never read the note. */
function interrupt(draft: Draft, storyKey: string | null): void {
  const { run } = draft;
  for (const story of storyKey === null ? run.stories : [draft.story(storyKey)]) {
    const { key, status, step, forgiven, definition } = story;
    const isUnderReview = isReviewStep(run.workflow, step) && (status === "pending" || status === "running");
    // A note to the whole run is not about a revert or a merge, which no agent made.
    const isInChecks = status === "checking" && (storyKey !== null || !(definition.reverts || definition.merges));
    if (!isUnderReview && !isInChecks) continue;
    withdrawStory(draft, key);
    const detail = `A note took it back from ${isInChecks ? "the checks" : "its review"}.`;
    draft.update(key, { status: "pending", step: reworkStep(run.workflow, story), forgiven: forgiven + 1, detail });
  }
  draft.cancelJobs(
    (job) => job.kind === "iteration" && job.startedAt !== null && (storyKey === null || job.storyKey === storyKey),
  );
}

export function applySteering(draft: Draft, event: Steering): void {
  const { run, world } = draft;
  if (event.type === "withdrawNote") {
    const note = run.steering.find(({ id }) => id === event.id);
    if (!note) throw new UserError("not_found", `This run has no note ${event.id}.`);
    run.steering = run.steering.filter((other) => other !== note);
    draft.recordAct("note.withdrawn", `Withdrew the note "${keepStart(oneLine(note.text), 200)}"`, note.storyKey);
    return;
  }
  const { text, storyKey, interrupts } = event;
  const story = storyKey === null ? null : draft.story(storyKey);
  if (story ? isSettled(story.status) : run.status === "completed") {
    const over = story ? `${story.key} is ${story.status}` : "The run has completed";
    throw new UserError("conflict", `${over}, so no agent would read the note. Send a follow-up instead.`);
  }
  if (run.steering.length >= MAX_NOTES) {
    throw new UserError("conflict", `A run holds ${MAX_NOTES} notes at most. Withdraw one first.`);
  }
  Object.assign(run, withNote(run, { text, storyKey, interrupts, by: world.actorName, at: world.now }));
  const verb = interrupts ? "Interrupted" : "Steered";
  draft.recordAct("note.added", `${verb} ${storyKey ?? "the run"}: ${oneLine(text)}`, storyKey);
  if (interrupts) interrupt(draft, storyKey);
}

/** For an iteration that has just started. */
export function deliverNotes(draft: Draft, jobId: string, { key, iterations }: StoryState): void {
  const { run } = draft;
  if (!run.steering.some((note) => isFor(note, key))) return;
  const receipt = { jobId, storyKey: key, iteration: iterations };
  run.steering = run.steering.map((note) =>
    isFor(note, key)
      ? { ...note, receipts: [...note.receipts, receipt].slice(0, MAX_RECEIPTS), deliveries: note.deliveries + 1 }
      : note,
  );
}

/** What is in flight still ends, and lands if it passes. */
export function obeyStopFile(draft: Draft, storyKey: string, text: string): void {
  const reason = keepStart(oneLine(text), 1_000) || "It gave no reason.";
  if (draft.run.ending && draft.run.ending.code !== "once") return;
  draft.run.ending = {
    status: "stopped",
    code: "agent_stop",
    text: `The agent on ${storyKey} stopped it: ${reason}`,
  };
}
