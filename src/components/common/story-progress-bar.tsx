import type { StoryCounts, StoryStatus } from "@/core/statuses";
import { cn } from "@/lib/utils";
import { STORY_LOOKS, TONE_SHAPE } from "./status";

const ORDER: StoryStatus[] = [
  "done",
  "skipped",
  "checking",
  "running",
  "needs_attention",
  "failed",
  "blocked",
  "pending",
];

export function totalStories(counts: StoryCounts): number {
  return ORDER.reduce((total, status) => total + counts[status], 0);
}

export function StoryProgressBar({ counts, className }: { counts: StoryCounts; className?: string }) {
  const present = ORDER.filter((status) => counts[status] > 0);
  const label =
    present.map((status) => `${counts[status]} ${STORY_LOOKS[status].label.toLowerCase()}`).join(", ") || "No stories";
  return (
    <div
      role="img"
      aria-label={label}
      title={label}
      className={cn("flex h-1.5 gap-0.5 overflow-hidden rounded-full", className)}
    >
      {present.map((status) => (
        <div
          key={status}
          style={{ flexGrow: counts[status] }}
          className={cn(
            "min-w-0.5 bg-current transition-[flex-grow]",
            status === "pending" || status === "blocked" ? "text-input" : TONE_SHAPE[STORY_LOOKS[status].tone],
          )}
        />
      ))}
    </div>
  );
}
