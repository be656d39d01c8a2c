import { useState } from "react";
import type { RunDetail } from "@/protocol/views";
import { pickWatched } from "./pick-output";

/** The story whose output is shown while the reader has chosen none. Null before any has started. */
export function useWatchedStory(detail: RunDetail): string | null {
  const [previous, setPrevious] = useState<string | null>(null);
  const key = pickWatched(detail, previous);
  if (key !== previous) setPrevious(key);
  return key;
}
