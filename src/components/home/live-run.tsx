import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { Cost } from "@/components/common/cost";
import { RunStatusBadge, RunStatusIcon, UnverifiedBadge } from "@/components/common/status";
import { StoryProgressBar, totalStories } from "@/components/common/story-progress-bar";
import { Elapsed, RelativeTime, useClock } from "@/components/common/time";
import { RunAttention } from "@/components/run/run-attention";
import { RunControls } from "@/components/run/run-controls";
import { jobPath, runPath } from "@/core/page-paths";
import { useLatestRun } from "@/lib/latest-runs";
import type { ActiveJobView } from "@/protocol/views";
import type { OverviewRun } from "./use-overview";

const MAX_JOBS_SHOWN = 4;

function activityOf({ kind, step, startedAt }: ActiveJobView): string {
  if (startedAt === null) return "Queued";
  if (kind === "checks") return step ? `Hook ${step}` : "Checking";
  return step === "review" ? "Reviewing" : "Working";
}

export function LiveRun({ entry }: { entry: OverviewRun }) {
  const run = useLatestRun(entry.run);
  const jobs = run.jobs.toSorted((a, b) => Number(a.startedAt === null) - Number(b.startedAt === null));
  return (
    <article
      aria-label={run.name}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-6 gap-y-2 px-4 py-3 lg:grid-cols-[minmax(0,1fr)_22rem_auto]"
    >
      <div className="flex min-w-0 items-center gap-2">
        <RunStatusIcon status={run.status} />
        <Link href={runPath(run.id)} className="truncate py-1 font-medium hover:underline">
          {run.name}
        </Link>
        <span className="truncate text-muted-foreground max-md:hidden">{run.projectName}</span>
        {run.status !== "running" && <RunStatusBadge status={run.status} className="max-md:hidden [&>svg]:hidden" />}
      </div>
      <div className="grid gap-1.5 max-lg:col-span-2 max-lg:row-start-2">
        <StoryProgressBar counts={run.storyCounts} />
        <div className="flex flex-wrap items-center gap-x-3 text-muted-foreground text-xs">
          <span className="text-foreground tabular-nums">
            {run.storyCounts.done} of {totalStories(run.storyCounts)} done
          </span>
          <UnverifiedBadge count={run.unverified} />
          <Cost usd={run.costUsd} spend={run.spend} />
          <Elapsed since={run.workingSince} baseMs={run.workMs} />
          {run.estimatedEndAt && run.status === "running" && <Estimate at={run.estimatedEndAt} />}
        </div>
      </div>
      <div className="flex justify-end lg:min-w-18">
        <RunControls run={run} compact />
      </div>
      <div className="col-span-full text-muted-foreground empty:hidden md:pl-6">
        <RunAttention run={run} />
      </div>
      <ul className="col-span-full -mx-2 empty:hidden md:ml-4">
        {jobs.slice(0, MAX_JOBS_SHOWN).map((job) => (
          <li key={job.id}>
            <Link
              href={jobPath(run.id, job.id)}
              title="Read the output"
              className="flex h-7 items-center gap-2 rounded-md px-2 text-muted-foreground hover:bg-accent max-md:h-9"
            >
              <span className="w-15 shrink-0 text-xs">{activityOf(job)}</span>
              {job.storyKey && <span className="max-w-28 shrink-0 truncate font-mono text-xs">{job.storyKey}</span>}
              <span className="flex-1 truncate text-foreground">
                {job.storyKey ? entry.working.find(({ key }) => key === job.storyKey)?.title : "The base commit"}
              </span>
              {job.startedAt && <Elapsed since={job.startedAt} className="shrink-0 text-xs" />}
              <ChevronRight className="size-3.5 shrink-0" />
            </Link>
          </li>
        ))}
        {jobs.length > MAX_JOBS_SHOWN && (
          <li className="px-2 py-1 text-muted-foreground text-xs">and {jobs.length - MAX_JOBS_SHOWN} more</li>
        )}
      </ul>
    </article>
  );
}

function Estimate({ at }: { at: number }) {
  const overdue = useClock((now) => at - now < 60_000);
  return (
    <span className="ml-auto" title="Estimated from the stories so far">
      Finishes {overdue ? "soon" : <RelativeTime at={at} />}
    </span>
  );
}
