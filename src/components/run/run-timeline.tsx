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
import { KIND_NAMES, KINDS, LABEL_PX, TimelineLane } from "./timeline-lane";
import { layOutTimeline, tickStepMs } from "./timeline-layout";
import { useViewport } from "./use-viewport";
import { ZoomButtons } from "./zoom-buttons";

const END_PX = 24;
const TICK_PX = 90;
const ZOOMS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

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
  const view = { start, pxPerMs, scrollPx: box.left, viewPx };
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
          {lanes.map((lane) => (
            <TimelineLane key={lane.label} lane={lane} view={view} selectedKey={selectedKey} onSelect={onSelect} />
          ))}
        </div>
      </ScrollRegion>
      <ZoomButtons zoom={zoom} levels={ZOOMS} onZoom={zoomTo} />
    </div>
  );
}
