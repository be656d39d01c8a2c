import { rungOf, storyProfile } from "../profiles/choice";
import type { Draft } from "./draft";

/** Counts a failed attempt. On a new rung the failures before it no longer count as repeats, so that it gets its turn. */
export function climbLadder(draft: Draft, key: string): void {
  const { settings } = draft.run;
  const story = draft.update(key, { failures: draft.story(key).failures + 1 });
  const rung = rungOf(settings, story.failures);
  if (rung === rungOf(settings, story.failures - 1) || storyProfile(settings, story) !== undefined) return;
  draft.update(key, { streak: null });
  draft.record("story.escalated", `${key} moves up the ladder to ${rung}`, key);
}
