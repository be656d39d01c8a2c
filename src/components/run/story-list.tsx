import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { memo, useEffect, useEffectEvent, useRef } from "react";
import { StoryStatusIcon, storyLook, TONE_TEXT } from "@/components/common/status";
import { StoryTime } from "@/components/story/story-time";
import { pluralise } from "@/core/format";
import { formatSpend } from "@/core/money/spend";
import { storyPath } from "@/core/page-paths";
import { cn } from "@/lib/utils";
import type { StoryView } from "@/protocol/views";

const ROW_PX = 40;

export interface StoriesViewProps {
  runId: string;
  stories: StoryView[];
  selectedKey: string | null;
  onSelect: (key: string) => void;
}

export function StoryList({ runId, stories, selectedKey, onSelect }: StoriesViewProps) {
  const viewport = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: stories.length,
    getScrollElement: () => viewport.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
    // For the server's HTML.
    initialRect: { width: 0, height: 10 * ROW_PX },
  });
  const reveal = useEffectEvent((key: string | null) => {
    const index = stories.findIndex((story) => story.key === key);
    if (index >= 0) list.scrollToIndex(index);
  });
  useEffect(() => reveal(selectedKey), [selectedKey]);
  const showsCost = stories.some(({ costUsd }) => costUsd !== null);
  const keyChars = Math.min(
    stories.reduce((most, { key }) => Math.max(most, key.length), 0),
    14,
  );
  return (
    <div ref={viewport} className="@container min-h-0 flex-1 overflow-y-auto">
      <ul aria-label="Stories" className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index }) => {
          const story = stories[index];
          return (
            story && (
              <StoryRow
                key={story.key}
                {...{ runId, story, index, keyChars, showsCost, onSelect }}
                count={stories.length}
                selected={story.key === selectedKey}
              />
            )
          );
        })}
      </ul>
    </div>
  );
}

interface StoryRowProps extends Pick<StoriesViewProps, "runId" | "onSelect"> {
  story: StoryView;
  index: number;
  count: number;
  keyChars: number;
  showsCost: boolean;
  selected: boolean;
}

const StoryRow = memo(function StoryRow({
  runId,
  story,
  index,
  count,
  keyChars,
  showsCost,
  selected,
  onSelect,
}: StoryRowProps) {
  const { label, tone } = storyLook(story.status, story.proof);
  const isPlain = story.status === "pending" || tone === "success";
  return (
    <li
      aria-posinset={index + 1}
      aria-setsize={count}
      className={cn("absolute inset-x-0 flex border-b hover:bg-sidebar", selected && "bg-muted hover:bg-muted")}
      style={{ top: index * ROW_PX, height: ROW_PX }}
    >
      <button
        type="button"
        aria-current={selected}
        title={story.detail ?? undefined}
        className="flex min-w-0 flex-1 items-center gap-2.5 pl-4 text-left -outline-offset-2 md:pl-6"
        onClick={() => onSelect(story.key)}
      >
        <StoryStatusIcon status={story.status} proof={story.proof} />
        <span
          className="shrink-0 truncate font-mono text-muted-foreground text-xs"
          style={{ width: `${keyChars + 0.5}ch` }}
        >
          {story.key}
        </span>
        <span className="min-w-0 flex-1 truncate">{story.title}</span>
        {!isPlain && <span className={cn("@max-md:hidden shrink-0 text-xs", TONE_TEXT[tone])}>{label}</span>}
        <span className="flex shrink-0 text-right text-muted-foreground text-xs tabular-nums">
          <span className="@max-xl:hidden w-20">
            {story.iterations > 0 && pluralise(story.iterations, "iteration")}
          </span>
          {showsCost && (
            <span className="@max-lg:hidden w-14">
              {story.costUsd !== null && formatSpend(story.costUsd, story.spend)}
            </span>
          )}
          <span className="w-14">
            <StoryTime story={story} />
          </span>
        </span>
      </button>
      <Link
        href={storyPath(runId, story.key)}
        prefetch={false}
        aria-label={`Open ${story.key}`}
        className="grid w-10 place-items-center text-muted-foreground -outline-offset-2 hover:text-foreground"
      >
        <ChevronRight className="size-3.5" />
      </Link>
    </li>
  );
});
