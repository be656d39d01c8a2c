import { UserError } from "../errors";
import { blankStory } from "../prd/blank-story";
import { isSettled } from "../statuses";
import { keepStart, listSome, oneLine } from "../text";
import type { Draft } from "./draft";
import type { AddedWork } from "./events";
import { reachDependents } from "./graph";
import { freshProgress } from "./initial";
import { hasIteration, isTest } from "./predicates";
import { reopen } from "./run-controls";
import type { RunState, StoryDefinition, StoryProgress } from "./state";
import { allowLanding, retryStory } from "./story-controls";

export function dependentsOf(run: RunState, key: string): string[] {
  return [...reachDependents(run.stories, [key]).keys()];
}

export function addStory(
  draft: Draft,
  prefix: string,
  definition: Pick<StoryDefinition, "title" | "description"> & Partial<StoryDefinition>,
  progress: Partial<StoryProgress> = {},
): string {
  if (isTest(draft.run)) throw new UserError("conflict", "A test of a project takes no stories.");
  const { stories, workflow } = draft.run;
  let number = 1;
  while (draft.find(`${prefix}-${number}`)) number++;
  const key = `${prefix}-${number}`;
  const priority = stories.reduce((lowest, story) => Math.min(lowest, story.definition.priority), 0);
  draft.add({
    ...freshProgress(workflow),
    ...progress,
    key,
    position: stories.length,
    chain: 1,
    definition: { ...blankStory({ id: key, priority }), prdPath: null, ...definition },
  });
  return key;
}

function revert(draft: Draft, { storyKey, work, redo }: Extract<AddedWork, { type: "revert" }>): void {
  const { run } = draft;
  const { definition, walk } = draft.story(storyKey);
  if (walk) throw new UserError("conflict", `${storyKey} landed step by step, and has no one commit to take back.`);
  if (definition.merges)
    throw new UserError("conflict", `${storyKey} holds people's commits, which are theirs to revert.`);
  if (definition.carriesEdits)
    throw new UserError("conflict", `${storyKey} is an edit of the PRD. Restore an earlier version of that instead.`);
  if (definition.reverts) {
    throw new UserError(
      "conflict",
      `${storyKey} is a revert itself. Retry ${definition.reverts.key} to have that work again.`,
    );
  }
  const open = run.stories.find((story) => story.definition.reverts?.key === storyKey && story.status !== "done");
  if (open) throw new UserError("conflict", `${open.key} is there to take ${storyKey} back. Retry that one.`);
  const inFlight = dependentsOf(run, storyKey).filter((key) => {
    const { status } = draft.story(key);
    return status === "checking" || status === "needs_attention" || (!isSettled(status) && hasIteration(run, key));
  });
  if (inFlight.length > 0) {
    throw new UserError(
      "conflict",
      `Work that depends on ${storyKey} is under way: ${listSome(inFlight)}. Wait for it, or skip it.`,
    );
  }
  const description =
    `Take back what commit ${work.base} did for ${storyKey}, and keep everything that came after it working. ` +
    "The reversal is already applied in your workspace.";
  const title = `Revert "${definition.title}"`;
  addStory(draft, "REVERT", { title, description, reverts: { key: storyKey, redo } }, { status: "checking", work });
  draft.recordAct(
    redo ? "story.redone" : "story.reverted",
    `Asked to ${redo ? "redo" : "revert"} ${storyKey}`,
    storyKey,
  );
  if (redo) reopen(draft);
  else allowLanding(draft);
}

function followUp(draft: Draft, { storyKey, text }: Extract<AddedWork, { type: "followUp" }>): void {
  const story = storyKey === undefined ? null : draft.story(storyKey);
  const isIdle = story && story.status !== "done" && story.status !== "running" && story.status !== "checking";
  if (isIdle) {
    draft.recordAct("story.followed_up", `Sent ${story.key} back with a note`, story.key);
    if (story.hold?.kind === "takeover") draft.update(story.key, { notes: [...story.notes, text] });
    else retryStory(draft, story, text);
    return;
  }
  const title = story ? `Follow up on ${story.key}` : keepStart(oneLine(text), 80);
  const key = addStory(draft, "FOLLOW-UP", { title, description: text, dependsOn: story ? [story.key] : [] });
  draft.recordAct("run.followed_up", `Added ${key}: ${title}`, key);
  reopen(draft);
}

export function addWork(draft: Draft, event: AddedWork): void {
  if (event.type === "revert") revert(draft, event);
  else followUp(draft, event);
}
