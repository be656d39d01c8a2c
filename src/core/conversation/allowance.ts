import type { RunState, StoryState } from "../engine/state";
import { findStep } from "../workflow/schema";

/** Of one story's conversation, whoever wrote them. */
export const MAX_MESSAGES = 200;

export function isChatting({ workflow }: RunState, { step }: StoryState): boolean {
  return findStep(workflow, step)?.interactive === true;
}

/** A question costs its story no iteration, so questions have a limit of their own. */
export function mayAsk(run: RunState, story: StoryState): boolean {
  const { messages, asked } = story.conversation;
  return messages.length < MAX_MESSAGES && (isChatting(run, story) || asked < run.settings.maxQuestions);
}
