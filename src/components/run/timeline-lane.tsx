import { formatDuration } from "@/core/format";
import { cn } from "@/lib/utils";
import type { Lane, Span } from "./timeline-layout";

export const LABEL_PX = 84;
const LANE_PX = 44;
/** A narrower bar cannot be pointed at, so all such bars of a lane are drawn as one shape. */
const BUTTON_PX = 6;
export const KINDS = {
  agent: { label: "Agent", ink: "text-status-running", top: 8, height: 22 },
  checks: { label: "Checks", ink: "text-status-muted", top: 8, height: 22 },
  waiting: { label: "Waiting", ink: "text-status-attention", top: 33, height: 3 },
};
export const KIND_NAMES = Object.keys(KINDS) as Span["kind"][];

interface LaneProps {
  lane: Lane;
  /** `start` is the time at the track's left end. `scrollPx` and `viewPx` say which part of it is in view. */
  view: { start: number; pxPerMs: number; scrollPx: number; viewPx: number };
  selectedKey: string | null;
  onSelect: (key: string | null, jobId: string) => void;
}

export function TimelineLane({ lane, view: { start, pxPerMs, scrollPx, viewPx }, selectedKey, onSelect }: LaneProps) {
  const bars = lane.spans
    .map((span) => ({ span, left: (span.start - start) * pxPerMs, width: (span.end - span.start) * pxPerMs }))
    .filter(({ left, width }) => left + width >= scrollPx && left <= scrollPx + viewPx);
  const isButton = ({ span, width }: (typeof bars)[number]) => span.kind !== "waiting" && width >= BUTTON_PX;
  return (
    <div className="relative border-b" style={{ height: LANE_PX }}>
      <svg aria-hidden className="absolute" width={viewPx} height={LANE_PX} style={{ left: LABEL_PX + scrollPx }}>
        {KIND_NAMES.map((kind) => {
          const { ink, top, height } = KINDS[kind];
          const shapes = bars
            .filter((bar) => bar.span.kind === kind && !isButton(bar))
            .map(({ left, width }) => {
              const drawn = kind === "waiting" ? width : Math.max(width, 1);
              return `M${left - scrollPx} ${top}h${drawn}v${height}h${-drawn}z`;
            });
          return <path key={kind} d={shapes.join("")} className={cn("fill-current opacity-70", ink)} />;
        })}
      </svg>
      {bars.filter(isButton).map(({ span: { job, kind, ...time }, left, width }) => {
        const name = `${job.storyKey ?? "Base"}: ${KINDS[kind].label.toLowerCase()}, ${formatDuration(time.end - time.start)}`;
        return (
          <button
            key={job.id}
            type="button"
            aria-label={name}
            title={name}
            className={cn(
              "absolute truncate rounded-sm border border-current/45 bg-current/12 text-left indent-1 font-mono text-xs hover:border-current",
              KINDS[kind].ink,
              selectedKey !== null && job.storyKey === selectedKey && "border-current ring-1 ring-current",
            )}
            style={{
              left: LABEL_PX + left,
              width: width - 1,
              top: KINDS[kind].top,
              height: KINDS[kind].height,
            }}
            onClick={() => onSelect(job.storyKey, job.id)}
          >
            {width > 52 && (job.storyKey ?? "Base")}
          </button>
        );
      })}
      <div
        className="sticky left-0 flex h-full items-center bg-background pl-4 text-muted-foreground text-xs md:pl-6"
        style={{ width: LABEL_PX }}
      >
        {lane.label}
      </div>
    </div>
  );
}
