import { byId, differingFields } from "../prd/compare";
import type { PrdStory } from "../prd/types";
import { isSettled } from "../statuses";
import type { Draft } from "./draft";
import { chainLengths } from "./graph";
import { freshProgress } from "./initial";
import { truncateQueue } from "./merge-queue";
import { freshAllowance } from "./run-controls";
import type { StoryState } from "./state";
import { applyStoryControl, withdrawStory } from "./story-controls";
import { noteEdit } from "./unlanded-edits";

export interface PrdEdited {
  type: "prdEdited";
  prdPath: string;
  /** All of the new version's stories, and the ids in the version that the run had. */
  stories: PrdStory[];
  knownIds: string[];
  /** The ids that a person marked done, and reset. For all others the run knows best. */
  done: string[];
  reset: string[];
  /** The file, marked as the run will have it, is not what the run's head holds. */
  differsFromHead: boolean;
}

/** What an agent's claim, a review or an approval was about. */
const SUBSTANCE = new Set(["title", "description", "acceptanceCriteria", "checks"]);

/** The run's own stories, the new ones, and what those need of the stories that the run had left out. */
function storiesToRun({ stories, knownIds }: PrdEdited, own: Map<string, StoryState>): PrdStory[] {
  const [known, all] = [new Set(knownIds), byId(stories)];
  const wanted = new Set(stories.filter(({ id }) => own.has(id) || !known.has(id)));
  for (const { id, dependsOn, passes } of wanted) {
    if (own.has(id) ? isSettled(own.get(id)?.status ?? "pending") : passes) continue;
    for (const dependency of dependsOn.flatMap((needed) => all.get(needed) ?? [])) {
      if (!dependency.passes) wanted.add(dependency);
    }
  }
  return stories.filter((story) => wanted.has(story));
}

/** Gives the run the new definitions, in the file's order. A story that is gone stays, for its jobs and its history. */
function redefine(draft: Draft, event: PrdEdited, own: Map<string, StoryState>): StoryState[] {
  const { run } = draft;
  const { prdPath } = event;
  const stories = storiesToRun(event, own);
  const keys = new Map(stories.map(({ id }) => [id, own.get(id)?.key ?? (draft.find(id) ? `${prdPath}/${id}` : id)]));
  const defined = stories.map((story): StoryState => {
    const dependsOn = story.dependsOn.flatMap((id) => keys.get(id) ?? []);
    const definition = { ...story, dependsOn, prdPath };
    const known = own.get(story.id);
    if (known) return differingFields(known.definition, definition).length > 0 ? { ...known, definition } : known;
    const state = story.passes && ({ status: "done", detail: "Marked as passing when it was added." } as const);
    return {
      ...freshProgress(run.workflow),
      ...state,
      key: keys.get(story.id) ?? story.id,
      position: 0,
      chain: 1,
      definition,
    };
  });
  const places = new Set(keys.values());
  let next = 0;
  const inPlace = run.stories.map((story) => (places.has(story.key) ? (defined[next++] ?? story) : story));
  const all = [...inPlace, ...defined.slice(next)];
  const chains = chainLengths(all);
  draft.replaceStories(
    all.map((story, position) => {
      const chain = chains.get(story.key) ?? 1;
      return story.position === position && story.chain === chain ? story : { ...story, position, chain };
    }),
  );
  return defined;
}

function startOver(draft: Draft, { key, iterations, costUsd, spend, notes }: StoryState, detail: string): void {
  const { stories, workflow } = draft.run;
  // The revert will reset it when it lands.
  if (stories.some(({ definition, status }) => definition.reverts?.key === key && !isSettled(status))) return;
  withdrawStory(draft, key);
  draft.update(key, { ...freshProgress(workflow), iterations, forgiven: iterations, costUsd, spend, notes, detail });
}

/** Its work so far is kept, and goes back to an agent. */
function interrupt(draft: Draft, { key }: StoryState, detail: string): void {
  withdrawStory(draft, key);
  freshAllowance(draft, draft.story(key), { detail, reviewed: null, approved: null });
}

function isWithAgents({ status, hold }: StoryState): boolean {
  return !isSettled(status) && hold?.kind !== "takeover";
}

export function applyPrdEdit(draft: Draft, event: PrdEdited): void {
  const { run, world } = draft;
  const by = `by ${world.actorName}.`;
  const own = new Map(
    run.stories
      .filter(({ definition }) => definition.prdPath === event.prdPath)
      .map((story) => [story.definition.id, story]),
  );
  // Every candidate holds the file as it was.
  truncateQueue(draft, 0);
  noteEdit(draft, event.prdPath, event.differsFromHead);
  // What has not started is chosen afresh, in the new order.
  draft.cancelJobs(({ kind, startedAt }) => kind === "iteration" && startedAt === null);
  const [known, done, reset] = [new Set(event.knownIds), new Set(event.done), new Set(event.reset)];
  for (const { key, definition } of redefine(draft, event, own)) {
    const [before, story] = [own.get(definition.id), draft.story(key)];
    if (!before) continue;
    const isBack = !known.has(definition.id);
    if (done.has(definition.id) || (isBack && definition.passes)) {
      if (story.status !== "done") applyStoryControl(draft, { type: "markDone", storyKey: key });
    } else if (reset.has(definition.id) || isBack) {
      startOver(draft, story, `${isBack ? "Added again" : "Reset"} ${by}`);
    } else if (isWithAgents(story) && story.startedAt !== null) {
      const isRewritten = differingFields(before.definition, definition).some((field) => SUBSTANCE.has(field));
      if (isRewritten) interrupt(draft, story, `Edited ${by}`);
    }
  }
  const present = byId(event.stories);
  for (const [id, { key, status }] of own) {
    if (present.has(id) || !known.has(id) || status === "done") continue;
    withdrawStory(draft, key);
    draft.update(key, { status: "skipped", detail: `Deleted from the PRD ${by}`, endedAt: world.now });
  }
  const busy = new Set(run.jobs.filter(({ cancelled }) => !cancelled).map(({ storyKey }) => storyKey));
  for (const story of run.stories) {
    const isUnderWay = busy.has(story.key) || story.status === "checking" || story.status === "needs_attention";
    const unlanded = story.definition.dependsOn.find((key) => draft.story(key).status !== "done");
    if (isUnderWay && unlanded && isWithAgents(story)) interrupt(draft, story, `It now waits for ${unlanded}.`);
  }
  draft.recordAct("run.prd_edited", `Edited ${event.prdPath}`);
}
