import { UserError } from "../errors";
import { isSettled } from "../statuses";
import { isFor, MAX_NOTES, withNote } from "../steering/notes";
import { keepStart, oneLine } from "../text";
import type { Draft } from "./draft";
import type { Steering } from "./events";
import type { StoryState } from "./state";
import { withdrawStory } from "./story-controls";

const MAX_RECEIPTS = 5;

function interrupt(draft: Draft, story: StoryState | null): void {
  if (story?.status === "checking") {
    withdrawStory(draft, story.key);
    draft.update(story.key, { status: "pending", detail: "A note took it back from the checks." });
  }
  draft.cancelJobs(
    (job) => job.kind === "iteration" && job.startedAt !== null && (story === null || job.storyKey === story.key),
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
  if (interrupts) interrupt(draft, story);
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
  draft.run.ending ??= {
    status: "stopped",
    code: "agent_stop",
    text: `The agent on ${storyKey} stopped it: ${reason}`,
  };
}
