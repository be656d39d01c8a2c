import { isSettled } from "../statuses";
import { STOP_OK } from "../workflow/schema";
import { addStory } from "./added-work";
import type { Draft } from "./draft";
import { reopen } from "./run-controls";
import type { RunState, Work } from "./state";
import { updateWalk } from "./walk";

/** Review comments or red CI, as a story. */
export interface Feedback {
  kind: "review" | "ci";
  /** The keys of what it answers. They are stored with the story, which is how each is handled once. */
  answers: string[];
  title: string;
  description: string;
  criterion: string;
}

/** Commits at the forge that the run lacks: on its base, or on its own branch. */
export interface Incoming {
  branch: string;
  commit: string;
}

export type ForgeWork =
  | ({ type: "feedback" } & Feedback)
  /** `work` is all that they change since the two last met. It is merged and checked as any story's is. */
  | ({ type: "incoming"; work: Work } & Incoming);

export const FEEDBACK_PREFIXES = { review: "REVIEW", ci: "CI" } as const;

export function answeredIn({ stories }: RunState): Set<string> {
  return new Set(stories.flatMap(({ definition }) => definition.answers ?? []));
}

export function isMendingCi({ stories }: RunState): boolean {
  return stories.some(({ status, definition }) => definition.answers?.[0]?.startsWith("ci:") && !isSettled(status));
}

/** One merge of a branch at a time, and one for each commit. Newer commits take the place of a merge that failed. */
export function wantsMerge({ stories }: RunState, { branch, commit }: Incoming): boolean {
  return !stories.some(
    ({ status, definition: { merges } }) =>
      merges?.branch === branch && (merges.commit === commit || (!isSettled(status) && status !== "failed")),
  );
}

function addFeedback(draft: Draft, { kind, answers, title, description, criterion }: Feedback): boolean {
  const answered = answeredIn(draft.run);
  if (answers.some((key) => answered.has(key))) return false;
  const key = addStory(draft, FEEDBACK_PREFIXES[kind], {
    title,
    description,
    answers,
    acceptanceCriteria: [criterion],
  });
  draft.record("pull_request.followed_up", `Added ${key}: ${title}`, key);
  return true;
}

function addMerge(draft: Draft, merges: Incoming, work: Work): boolean {
  if (!wantsMerge(draft.run, merges)) return false;
  const { branch, commit } = merges;
  const title = `Take in ${commit.slice(0, 7)} from ${branch}`;
  const description =
    `People have added commits to ${branch}, up to ${commit}. They are already applied in your workspace. ` +
    "Keep what they do and what this run did, and make the two work together.";
  const acceptanceCriteria = ["The changes of both sides are kept, and work"];
  const key = addStory(
    draft,
    "MERGE",
    { title, description, acceptanceCriteria, merges },
    { status: "checking", work },
  );
  // In a run without a PRD it would otherwise walk the whole workflow, even after a clean merge.
  const ifRed = { route: draft.story(key).step, note: null };
  updateWalk(draft, key, { next: { route: STOP_OK, note: null, ifRed } });
  for (const { key: earlier, status, definition } of draft.run.stories) {
    if (definition.merges?.branch === branch && status === "failed") {
      draft.update(earlier, { status: "skipped", detail: `${key} takes its place.` });
    }
  }
  draft.record("pull_request.merging", `Added ${key}: ${title}`, key);
  return true;
}

export function addForgeWork(draft: Draft, event: ForgeWork): void {
  const isAdded =
    event.type === "feedback"
      ? addFeedback(draft, event)
      : addMerge(draft, { branch: event.branch, commit: event.commit }, event.work);
  // What a person or a limit has stopped, only a person sets going again.
  if (isAdded && draft.run.status !== "stopped") reopen(draft);
}
