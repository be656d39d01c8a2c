import { useQuery } from "@tanstack/react-query";
import { ChartNoAxesGantt } from "lucide-react";
import { useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { ScrollRegion } from "@/components/common/scroll-region";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { useClock } from "@/components/common/time";
import { formatDuration } from "@/core/format";
import { useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { cn } from "@/lib/utils";
import type { JobView } from "@/protocol/views";
import { useRun } from "./run-context";
import type { StoriesViewProps } from "./story-list";
import { layOutTimeline, type Span, tickStepMs } from "./timeline-layout";
import { useViewport } from "./use-viewport";
import { ZoomButtons } from "./zoom-buttons";

const LABEL_PX = 84;
const END_PX = 24;
const LANE_PX = 44;
const TICK_PX = 90;
/** A narrower bar cannot be pointed at, so all such bars of a lane are drawn as one shape. */
const BUTTON_PX = 6;
const ZOOMS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];
const KINDS = {
  agent: { label: "Agent", ink: "text-status-running", top: 8, height: 22 },
  checks: { label: "Checks", ink: "text-status-muted", top: 8, height: 22 },
  waiting: { label: "Waiting", ink: "text-status-attention", top: 33, height: 3 },
};
const KIND_NAMES = Object.keys(KINDS) as Span["kind"][];

type TimelineProps = Omit<StoriesViewProps, "onSelect"> & { onSelect: (key: string | null, jobId: string) => void };

export default function RunTimeline(props: TimelineProps) {
  const { run, stories: all } = useRun();
  const query = useQuery(useTRPC().run.jobs.queryOptions({ run: run.id }));
  // The pause grows with the list, so that a long run does not keep the server busy with it.
  useRefetchOn(query, run.version, Math.max(200, query.data?.length ?? 0));
  const { stories } = props;
  const jobs = useMemo(() => {
    const keys = new Set(stories.map(({ key }) => key));
    return query.data?.filter(({ storyKey }) => (storyKey === null ? keys.size === all.length : keys.has(storyKey)));
  }, [query.data, stories, all.length]);
  return (
    <QueryBoundary query={{ ...query, data: jobs }}>
      {(found) =>
        found.length > 0 ? (
          <Lanes {...props} jobs={found} />
        ) : (
          <EmptyState
            icon={ChartNoAxesGantt}
            title="Nothing has run yet"
            description="Work appears here as slots take it."
          />
        )
      }
    </QueryBoundary>
  );
}

function Lanes({ jobs, selectedKey, onSelect }: TimelineProps & { jobs: JobView[] }) {
  const { ref, element, box } = useViewport();
  const [zoom, setZoom] = useState(1);
  const isLive = jobs.some((job) => job.endedAt === null);
  const now = useClock((time) => (isLive ? time : Number.MAX_SAFE_INTEGER));
  const { start, end, lanes, totals } = useMemo(() => layOutTimeline(jobs, now), [jobs, now]);

  const viewPx = Math.max(box.width - LABEL_PX, 1);
  const trackPx = Math.max(viewPx - END_PX, 1) * zoom;
  const pxPerMs = trackPx / (end - start);
  const stepMs = tickStepMs(TICK_PX / pxPerMs);
  const firstTick = Math.floor(box.left / pxPerMs / stepMs);
  const ticks = Array.from(
    { length: Math.ceil(viewPx / pxPerMs / stepMs) + 1 },
    (_, index) => (firstTick + index) * stepMs,
  );

  function zoomTo(next: number) {
    flushSync(() => setZoom(next));
    element?.scrollTo({ left: ((box.left + viewPx / 2) * next) / zoom - viewPx / 2 });
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <dl className="flex flex-wrap gap-x-5 gap-y-1 px-4 py-2.5 text-xs md:px-6">
        {KIND_NAMES.map((kind) => (
          <div key={kind} className="flex items-center gap-1.5">
            <dt className="flex items-center gap-1.5 text-muted-foreground">
              <span
                className={cn("w-2.5 rounded-xs bg-current", KINDS[kind].ink, kind === "waiting" ? "h-[3px]" : "h-2.5")}
              />
              {KINDS[kind].label}
            </dt>
            <dd className="tabular-nums">{formatDuration(totals[kind])}</dd>
          </div>
        ))}
      </dl>
      <ScrollRegion ref={ref} aria-label="Timeline by slot">
        <div className="relative overflow-clip pb-12" style={{ width: LABEL_PX + trackPx + END_PX }}>
          {ticks.map((ms) => (
            <div
              key={ms}
              className="absolute top-0 bottom-12 whitespace-nowrap border-l pl-1.5 text-muted-foreground text-xs tabular-nums"
              style={{ left: LABEL_PX + ms * pxPerMs }}
            >
              {formatDuration(ms)}
            </div>
          ))}
          <div className="h-6 border-b" />
          {lanes.map((lane) => {
            const bars = lane.spans
              .map((span) => ({ span, left: (span.start - start) * pxPerMs, width: (span.end - span.start) * pxPerMs }))
              .filter(({ left, width }) => left + width >= box.left && left <= box.left + viewPx);
            const isButton = ({ span, width }: (typeof bars)[number]) => span.kind !== "waiting" && width >= BUTTON_PX;
            return (
              <div key={lane.label} className="relative border-b" style={{ height: LANE_PX }}>
                <svg
                  aria-hidden
                  className="absolute"
                  width={viewPx}
                  height={LANE_PX}
                  style={{ left: LABEL_PX + box.left }}
                >
                  {KIND_NAMES.map((kind) => {
                    const { ink, top, height } = KINDS[kind];
                    const shapes = bars
                      .filter((bar) => bar.span.kind === kind && !isButton(bar))
                      .map(({ left, width }) => {
                        const drawn = kind === "waiting" ? width : Math.max(width, 1);
                        return `M${left - box.left} ${top}h${drawn}v${height}h${-drawn}z`;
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
          })}
        </div>
      </ScrollRegion>
      <ZoomButtons zoom={zoom} levels={ZOOMS} onZoom={zoomTo} />
    </div>
  );
}
