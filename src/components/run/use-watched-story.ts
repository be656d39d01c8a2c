import { useState } from "react";
import type { RunDetail, StoryView } from "@/protocol/views";

/** Stays with a story while it is worked on, then moves to one that is. At rest: the one that most needs a look. */
function pickWatched({ run, stories }: RunDetail, previous: string | null): string | null {
  const busy = run.jobs.filter(({ storyKey, startedAt }) => storyKey !== null && startedAt !== null);
  if (run.jobs.some(({ storyKey }) => storyKey !== null && storyKey === previous)) return previous;
  const active = busy.find(({ kind }) => kind === "iteration") ?? busy[0];
  if (active) return active.storyKey;
  const started = stories.filter(({ startedAt }) => startedAt !== null);
  const stuck =
    run.jobs.length > 0 ? [] : started.filter(({ status }) => status === "needs_attention" || status === "failed");
  if (stuck.length > 0 && !stuck.some(({ key }) => key === previous)) return stuck[0]?.key ?? null;
  const lastTouched = (story: StoryView | undefined) => story?.endedAt ?? story?.startedAt ?? 0;
  const latest = started.reduce((best, story) => (lastTouched(story) > lastTouched(best) ? story : best), started[0]);
  return previous ?? latest?.key ?? null;
}

/** The story whose output is shown while the reader has chosen none. Null before any has started. */
export function useWatchedStory(detail: RunDetail): string | null {
  const [previous, setPrevious] = useState<string | null>(null);
  const key = pickWatched(detail, previous);
  if (key !== previous) setPrevious(key);
  return key;
}
