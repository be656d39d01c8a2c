import { Elapsed } from "@/components/common/time";
import type { StoryView } from "@/protocol/views";

/** How long a story took, or has taken so far. One that is waiting has no clock. */
export function StoryTime({ story, otherwise = null }: { story: StoryView; otherwise?: string | null }) {
  const { status, startedAt, endedAt } = story;
  const hasClock = startedAt !== null && (endedAt !== null || status === "running" || status === "checking");
  return hasClock ? <Elapsed since={startedAt} until={endedAt} /> : otherwise;
}
