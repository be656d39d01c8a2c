import { beforeAndAfter } from "@/core/before-and-after";
import type { RunState } from "@/core/engine/state";

function factsOf({ status, settings, stories }: RunState, storyKey: string | null) {
  const story = storyKey === null ? undefined : stories.find(({ key }) => key === storyKey);
  return { runStatus: status, storyStatus: story?.status, ...settings };
}

/** What a person's act did to a run and to the story that it names. */
export function describeRunChange(was: RunState, is: RunState, storyKey: string | null) {
  return beforeAndAfter(factsOf(was, storyKey), factsOf(is, storyKey));
}
