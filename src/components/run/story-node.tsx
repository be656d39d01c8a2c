import { memo } from "react";
import { StoryStatusIcon, storyLook } from "@/components/common/status";
import { cn } from "@/lib/utils";
import type { StoryView } from "@/protocol/views";
import { NODE } from "./graph-geometry";
import type { StoriesViewProps } from "./story-list";

const BORDERS = {
  success: "",
  muted: "",
  running: "border-status-running/60",
  attention: "border-status-attention/60",
  danger: "border-status-danger/60",
};

export type GraphStory = Pick<StoryView, "key" | "title" | "dependsOn" | "status" | "proof">;

type NodeProps = Pick<StoriesViewProps, "onSelect"> & {
  story: GraphStory;
  className?: string | false;
  x: number;
  y: number;
  selected: boolean;
};

export const StoryNode = memo(function StoryNode({ story, x, y, selected, className, onSelect }: NodeProps) {
  return (
    <button
      type="button"
      data-story={story.key}
      aria-current={selected}
      title={story.dependsOn.length > 0 ? `${story.title}\nNeeds ${story.dependsOn.join(", ")}` : story.title}
      className={cn(
        "absolute flex flex-col gap-0.5 rounded-lg border bg-card px-2.5 py-1.5 text-left text-xs shadow-xs hover:border-muted-foreground",
        BORDERS[storyLook(story.status, story.proof).tone],
        selected && "border-foreground ring-1 ring-foreground hover:border-foreground",
        className,
      )}
      style={{ left: x, top: y, ...NODE }}
      onClick={() => onSelect(story.key)}
    >
      <span className="flex w-full items-center gap-1.5">
        <StoryStatusIcon status={story.status} proof={story.proof} className="size-3.5" />
        <span className="truncate font-mono text-muted-foreground">{story.key}</span>
      </span>
      <span className="wrap-anywhere line-clamp-2">{story.title}</span>
    </button>
  );
});
