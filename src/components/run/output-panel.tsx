import { useQuery } from "@tanstack/react-query";
import { Maximize2, PinOff, SquareTerminal } from "lucide-react";
import Link from "next/link";
import { useCallback } from "react";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { StoryStatusIcon } from "@/components/common/status";
import { isLive, JobIcon, jobNames, jobSummary } from "@/components/story/job-look";
import { needsAnswer, StoryAttention } from "@/components/story/story-attention";
import { StoryMenu } from "@/components/story/story-menu";
import { useStoryEvidence } from "@/components/story/use-evidence";
import { LogStatus } from "@/components/transcript/log-status";
import { LogView } from "@/components/transcript/log-view";
import { useLog } from "@/components/transcript/use-log";
import { Button } from "@/components/ui/button";
import { jobPath, storyPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { cn } from "@/lib/utils";
import type { StoryView } from "@/protocol/views";
import type { JobEvidence } from "@/server/evidence/job-evidence";
import { hasStarted, pickJob } from "./pick-output";
import { useRun } from "./run-context";

/** The live output of a story, or without one, of the checks on the run's base. */
export function OutputPanel({ story }: { story: StoryView | undefined }) {
  const { run } = useRun();
  const [url, setUrl] = useUrlState();
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-4 max-md:h-11">
        {story && <StoryStatusIcon status={story.status} proof={story.proof} />}
        <h2 className="min-w-0 flex-1 truncate font-medium">
          {story ? (
            <Link href={storyPath(run.id, story.key)} prefetch={false} className="hover:underline">
              <span className="mr-2 font-mono font-normal text-muted-foreground text-xs">{story.key}</span>
              {story.title}
            </Link>
          ) : (
            "Before and after the stories"
          )}
        </h2>
        {(url.has("story") || url.has("job")) && run.jobs.length > 0 && (
          <Button variant="ghost" size="sm" onClick={() => setUrl({ story: null, job: null })}>
            <PinOff />
            <span className="max-md:sr-only">Follow the run</span>
          </Button>
        )}
        {story && <StoryMenu key={story.key} story={story} variant="ghost" />}
      </div>
      {story ? <StoryOutput key={story.key} story={story} /> : <BaseOutput />}
    </>
  );
}

function StoryOutput({ story }: { story: StoryView }) {
  const { run } = useRun();
  const evidence = useStoryEvidence(story);
  const waitsFor =
    story.dependsOn.length > 0 ? `It starts after ${story.dependsOn.join(", ")}.` : "It starts when its turn comes.";
  return (
    <>
      {needsAnswer(story) && (
        <div className="max-h-3/4 shrink-0 overflow-y-auto border-b bg-sidebar px-4 py-3">
          <StoryAttention runId={run.id} story={story} />
        </div>
      )}
      <QueryBoundary query={evidence}>
        {({ jobs }) => (
          <Jobs
            jobs={jobs}
            idle={story.detail ?? (story.status === "done" ? "It was done before this run." : waitsFor)}
          />
        )}
      </QueryBoundary>
    </>
  );
}

function BaseOutput() {
  const { run } = useRun();
  const query = useQuery(useTRPC().evidence.base.queryOptions({ run: run.id }));
  useRefetchOn(query, run.version);
  return (
    <QueryBoundary query={query}>
      {(jobs) => <Jobs jobs={jobs} idle="Output appears here as soon as a worker starts." />}
    </QueryBoundary>
  );
}

function Jobs({ jobs: all, idle }: { jobs: JobEvidence[]; idle: string }) {
  const [url, setUrl] = useUrlState();
  const reveal = useCallback(
    (chip: HTMLElement | null) => chip?.parentElement?.scrollTo({ left: chip.offsetLeft - 80 }),
    [],
  );
  const jobs = all.filter(hasStarted);
  const job = pickJob(url, jobs);
  if (!job) return <EmptyState icon={SquareTerminal} title="No output yet" description={idle} />;
  const names = jobNames(jobs);
  return (
    <>
      <div className="relative flex h-10 shrink-0 items-center gap-1 overflow-x-auto border-b px-2.5 max-md:h-11">
        {jobs.map((one) => (
          <Button
            key={one.id}
            ref={one === job ? reveal : undefined}
            variant="ghost"
            size="sm"
            aria-pressed={one === job}
            className={cn("px-2", one === job && "bg-accent text-foreground")}
            onClick={() => setUrl({ story: one.storyKey, job: one.id })}
          >
            <JobIcon job={one} />
            {names.get(one)}
          </Button>
        ))}
      </div>
      <JobOutput key={job.id} job={job} />
    </>
  );
}

function JobOutput({ job }: { job: JobEvidence }) {
  const log = useLog(job.id);
  return (
    <>
      {!isLive(job) && (
        <p
          className="shrink-0 truncate border-b px-4 py-1.5 text-muted-foreground text-xs empty:hidden"
          title={jobSummary(job) ?? undefined}
        >
          {jobSummary(job)}
        </p>
      )}
      <LogView
        log={log}
        agent={job.iteration?.agent ?? null}
        detail="messages"
        target={null}
        isLive={isLive(job)}
        hrefOf={(line) => jobPath(job.runId, job.id, line)}
      />
      <div className="flex h-10 shrink-0 items-center justify-between border-t pr-2 pl-4">
        <LogStatus log={log} isLive={isLive(job)} />
        <Button variant="ghost" size="sm" asChild>
          <Link href={jobPath(job.runId, job.id)} prefetch={false}>
            <Maximize2 />
            Transcript
          </Link>
        </Button>
      </div>
    </>
  );
}
