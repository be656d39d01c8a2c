import { findWish } from "../workflow/events";
import { decideMove, describeRoute } from "../workflow/guards";
import { keepsChanges, STOP_OK, stepOf } from "../workflow/schema";
import type { Draft } from "./draft";
import type { IterationEnded } from "./events";
import type { StoryState } from "./state";
import { updateWalk } from "./walk";

/** Where a standing story's agent asks to go. Null: it did not say. */
export function wishOf({ run: { workflow } }: Draft, story: StoryState, event: IterationEnded) {
  const promised = event.promised && workflow.stopsOnPromise ? { route: STOP_OK, body: "" } : null;
  return findWish(workflow, story.step, event.events ?? []) ?? promised;
}

/** Settles where an iteration that did not fail leads, and says so. */
export function planMove(draft: Draft, story: StoryState, event: IterationEnded) {
  const { workflow } = draft.run;
  const { key, step } = story;
  const wish = wishOf(draft, story, event);
  const asked = { route: wish?.route ?? stepOf(workflow, step).fallback, note: wish?.body || null };
  const next = decideMove(workflow, step, asked, event.files ?? []);
  updateWalk(draft, key, { next, ...(keepsChanges(workflow, step) && { lastWorkStep: step }) });
  const why = next.route === asked.route ? "" : ` ${next.note}`;
  return {
    outcome: next.route === STOP_OK ? ("claimed" as const) : ("routed" as const),
    summary: `The step ${step} ended. Next: ${describeRoute(step, next.route)}.${why}`,
  };
}
