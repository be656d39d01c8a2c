import { memo } from "react";
import { cn } from "@/lib/utils";
import { EventView } from "./event-view";
import type { Row } from "./rows";

const MAX_INDENTS = 4;
const INDENT_PX = 16;
const FOLDED_TYPES = ["tool_call", "thinking", "result", "unknown"];

interface LogRowProps {
  row: Row;
  href: string;
  isTarget: boolean;
  isMatch: boolean;
}

export const LogRow = memo(
  function LogRow({ row: { number, line, events, results, depth, styles }, href, isTarget, isMatch }: LogRowProps) {
    if (!line) {
      return (
        <div data-line={number} data-missing className="flex h-5 items-center pl-(--gutter)">
          <div className="h-2 w-1/3 rounded-full bg-muted" />
        </div>
      );
    }
    const firstType = events[0]?.type;
    return (
      <div
        data-line={number}
        aria-current={isTarget ? "location" : undefined}
        className={cn(
          "flex pr-4",
          (isMatch || isTarget) && "shadow-[inset_2px_0_var(--color-status-attention)]",
          isTarget && "bg-muted",
        )}
      >
        <a
          href={href}
          tabIndex={-1}
          data-number={number + 1}
          className={cn(
            "w-(--gutter) shrink-0 select-none self-start pr-3 text-right font-mono text-muted-foreground text-xs/5 hover:text-foreground",
            firstType === "text" ? "pt-1.5" : firstType !== "plain" && "pt-0.5",
            FOLDED_TYPES.includes(firstType ?? "") && "max-md:pt-1.5",
          )}
        >
          {number + 1}
        </a>
        <div
          className={cn("min-w-0 flex-1", depth > 0 && "border-l pl-3")}
          style={depth > 0 ? { marginLeft: (Math.min(depth, MAX_INDENTS) - 1) * INDENT_PX + 5 } : undefined}
        >
          {events.map((event, position) => (
            <EventView
              key={position}
              event={event}
              results={results}
              stream={line.stream}
              styles={styles}
              unfolded={isTarget}
            />
          ))}
        </div>
      </div>
    );
  },
  // Rows are made anew for every frame, but from lines that never change.
  (before, after) =>
    before.row.line === after.row.line &&
    before.row.events.length === after.row.events.length &&
    before.row.events[0]?.type === after.row.events[0]?.type &&
    before.row.results.length === after.row.results.length &&
    before.row.joined === after.row.joined &&
    before.row.depth === after.row.depth &&
    before.row.styles === after.row.styles &&
    before.isTarget === after.isTarget &&
    before.isMatch === after.isMatch,
);
