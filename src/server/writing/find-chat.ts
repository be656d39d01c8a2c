import type { StoryState } from "@/core/engine/state";
import { UserError } from "@/core/errors";

/** The key of a chat's one story. */
export const CHAT_STORY = "DRAFT";

export function chatOf(stories: readonly StoryState[]) {
  const [story] = stories;
  const task = story?.definition.writing;
  if (!story || !task) throw new UserError("not_found", "That run is not a chat about a PRD.");
  return { story, task };
}
