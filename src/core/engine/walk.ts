import { isSettled } from "../statuses";
import { keepStart, oneLine } from "../text";
import type { Move, Turn } from "../workflow/guards";
import { keepsChanges, STOP_ERROR, STOP_OK, type Workflow } from "../workflow/schema";
import type { Draft } from "./draft";
import type { RunState, StoryState } from "./state";

/** A merge of the main branch that is not on the run branch yet. The story's work lies on it. */
export interface Intake {
  commit: string;
  /** The run's head when it was made. */
  onto: string;
  /** Files that hold conflict markers in `commit`, which for that reason never lands itself. */
  conflicts: string[];
}

/** How far a standing story has come. It lands after any iteration, and goes back to pending until a route stops it. */
export interface Walk {
  /** Where the last iteration leads, once its work is through the checks. */
  next: Move | null;
  /** A route that a person chose. It replaces that of the iteration under way. */
  chosen: string | null;
  /** Why the story is at its step, for the prompt. */
  note: string | null;
  /** The step that has to mend the work if a read-only step's claim fails the checks. */
  lastWorkStep: string | null;
  /** What last failed the checks. Unchanged, it is not checked again unless a route depends on it. */
  refused: string | null;
  stopBefore: string | null;
  checklists: string[];
  intake: Intake | null;
}

export function freshWalk({ stopBefore }: Workflow): Walk {
  const nothing = { next: null, chosen: null, note: null, lastWorkStep: null, refused: null, intake: null };
  return { ...nothing, stopBefore, checklists: [] };
}

/** The step after an attempt that did not land. */
export function reworkStep(workflow: Workflow, story: StoryState): string {
  return workflow.routes?.rework ?? story.step;
}

export function conflictStep(workflow: Workflow, story: StoryState): string {
  return workflow.routes?.conflict ?? workflow.mainBranch?.resolve ?? story.step;
}

export function updateWalk(draft: Draft, key: string, fields: Partial<Walk>): void {
  const { walk } = draft.story(key);
  if (walk) draft.update(key, { walk: { ...walk, ...fields } });
}

function finish(draft: Draft, key: string, summary: string | null): void {
  const { run, world } = draft;
  const isVerified = run.settings.checks?.some(({ advisory }) => !advisory);
  draft.update(key, {
    status: "done",
    proof: isVerified ? "verified" : "unverified",
    detail: summary,
    endedAt: world.now,
  });
  draft.record("workflow.finished", `${key} is done${summary ? `: ${summary}` : ""}`, key);
}

/** Follows a route, with no further question. */
export function follow(draft: Draft, key: string, { route, note }: Turn): void {
  const { run, world } = draft;
  const { step, walk, failure } = draft.story(key);
  const summary = note && keepStart(oneLine(note), 500);
  updateWalk(draft, key, { next: null, note });
  draft.update(key, { hold: null });
  if (route === STOP_OK) {
    finish(draft, key, summary);
  } else if (route === STOP_ERROR) {
    const detail = `The step "${step}" ended the run${summary ? `: ${summary}` : " with an error."}`;
    draft.update(key, { status: "failed", detail, endedAt: world.now });
    draft.record("story.failed", `${key} failed. ${detail}`, key);
  } else {
    draft.update(key, { status: "pending", step: route, detail: failure?.summary ?? summary, endedAt: null });
    if (route !== step) draft.record("step.entered", `${key}: from ${step} to ${route}`, key);
    if (route !== walk?.stopBefore) return;
    updateWalk(draft, key, { stopBefore: null });
    const text = `It was asked to stop before the step "${route}". Resume it to go on.`;
    run.ending ??= { status: "stopped", code: "stop_before", text };
  }
}

/** Identifies what has not landed yet. Empty if there is nothing. */
const unlanded = ({ walk, work }: StoryState) => `${walk?.intake?.commit ?? ""}${work?.digest ?? ""}`;

/** The work failed the checks, and the story has been sent back. The next iteration goes on from that work. */
export function followRed(draft: Draft, key: string): void {
  const story = draft.story(key);
  const { walk, status, step } = story;
  if (!walk) return;
  const turn = walk.next?.ifRed ?? walk.next;
  updateWalk(draft, key, { next: null, refused: unlanded(story) });
  if (!turn || status !== "pending" || walk.chosen !== null) return;
  const cannotMend = walk.next?.ifRed && turn.route === step && !keepsChanges(draft.run.workflow, step);
  follow(draft, key, cannotMend ? { ...turn, route: walk.lastWorkStep ?? step } : turn);
}

/** Whether the checks have anything to say before the story moves on. */
export function needsChecks(story: StoryState): boolean {
  const { walk } = story;
  if (!walk) return true;
  if (unlanded(story) === "") return false;
  return walk.refused !== unlanded(story) || Boolean(walk.next?.ifRed);
}

/** The standing story, or once that is over the follow-up that walks the workflow now. */
export function findWalker({ stories, workflow }: RunState): StoryState | undefined {
  return workflow.routes ? undefined : (stories.find(({ status }) => !isSettled(status)) ?? stories.at(-1));
}
