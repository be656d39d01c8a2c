import { isSettled } from "../statuses";
import { publishes } from "../workflow/settings";
import type { Draft } from "./draft";
import { freshAllowance } from "./run-controls";
import type { RunState } from "./state";
import { updateWalk } from "./walk";

/** How the pushes of a head went. */
export interface Published {
  type: "published";
  commit: string;
  /** For the run's activity. */
  news: { action: string; summary: string }[];
  /** Why a branch did not take it. `isMainAhead`: the main branch has commits that it lacks. */
  refusal: { text: string; isMainAhead: boolean } | null;
}

/** For a head that has just landed. */
export function markForPublishing({ run }: Draft): void {
  if (!run.workflow.mainBranch || !publishes(run.settings) || run.redChecks.length > 0) return;
  run.unpublished = { commit: run.head, refusal: null };
}

/** The commit that the server should push now. Until it has reported, no iteration starts and the run does not end. */
export function nextPublish({ unpublished, intent }: RunState): string | null {
  return unpublished?.refusal === null && intent !== "abort" ? unpublished.commit : null;
}

export function applyPublished(draft: Draft, { commit, news, refusal }: Published): void {
  const { run } = draft;
  for (const { action, summary } of news) draft.record(action, summary);
  if (commit !== run.unpublished?.commit) return;
  run.unpublished = refusal && { commit, refusal: refusal.text };
  if (!refusal?.isMainAhead || !run.stories.every(({ status }) => isSettled(status))) return;
  // Only another iteration takes the main branch in, and has the result checked.
  const last = run.stories.findLast(({ proof }) => proof === "verified");
  if (!last) return;
  const note = "The work was done, but the main branch moved before it got there. See that the two work together.";
  freshAllowance(draft, last, { proof: null, detail: note });
  updateWalk(draft, last.key, { note });
}
