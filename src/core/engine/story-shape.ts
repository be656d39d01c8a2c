import type { StoryState } from "./state";

/**
 * Every event looks at each story several times. V8 gives each object that is made by spreading a hidden class of its
 * own, which makes that four times slower. Stories that are built up key by key share one.
 */
export function makeStory(story: StoryState, changes: Partial<StoryState>): StoryState {
  return Object.assign({}, story, changes);
}
