import { DAY_MS } from "@/core/time";
import type { JobView } from "@/protocol/views";

export interface Span {
  job: JobView;
  kind: "agent" | "checks" | "waiting";
  start: number;
  end: number;
}

export interface Lane {
  label: string;
  spans: Span[];
}

export interface Timeline {
  start: number;
  end: number;
  lanes: Lane[];
  totals: Record<Span["kind"], number>;
}

/** A lane for each slot that took a job. A job's wait for a slot is drawn in the lane that it then got. */
export function layOutTimeline(jobs: readonly JobView[], now: number): Timeline {
  const workers = [...new Set(jobs.flatMap((job) => job.workerId ?? []))];
  const lanes = new Map<string, Lane>();
  const totals = { agent: 0, checks: 0, waiting: 0 };
  let start = now;
  let end = 0;
  for (const job of jobs) {
    const label = laneLabel(job, workers);
    const lane = lanes.get(label) ?? { label, spans: [] };
    lanes.set(label, lane);
    const jobEnd = job.endedAt ?? now;
    const spans: Span[] = [{ job, kind: "waiting", start: job.createdAt, end: job.startedAt ?? jobEnd }];
    if (job.startedAt !== null) {
      spans.push({ job, kind: job.kind === "iteration" ? "agent" : "checks", start: job.startedAt, end: jobEnd });
    }
    for (const span of spans) {
      lane.spans.push(span);
      totals[span.kind] += Math.max(span.end - span.start, 0);
    }
    start = Math.min(start, job.createdAt);
    end = Math.max(end, jobEnd);
  }
  const byLabel = new Intl.Collator("en", { numeric: true });
  return {
    start,
    end: Math.max(end, start + 1),
    lanes: [...lanes.values()].sort((a, b) => byLabel.compare(a.label, b.label)),
    totals,
  };
}

function laneLabel({ workerId, slot }: JobView, workers: string[]): string {
  if (workerId === null || slot === null) return "Without a slot";
  return workers.length > 1 ? `W${workers.indexOf(workerId) + 1} slot ${slot + 1}` : `Slot ${slot + 1}`;
}

const TICK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];

/** The smallest round step of at least `leastMs`. */
export function tickStepMs(leastMs: number): number {
  const seconds = TICK_STEPS_S.find((step) => step * 1000 >= leastMs);
  return seconds ? seconds * 1000 : Math.ceil(leastMs / DAY_MS) * DAY_MS;
}
