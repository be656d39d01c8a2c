import { readDraft } from "./read";
import { Refusal } from "./refusal";
import type { PrdFile } from "./types";

/** Whether a file that an agent edited marks this story as done. False when it cannot tell. */
export function readPasses(file: PrdFile, storyId: string): boolean {
  try {
    const matches = readDraft(file).stories.filter((story) => story.id === storyId);
    return matches.length > 0 && matches.every((story) => story.passes);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
