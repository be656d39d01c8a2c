"use client";

import { useQuery } from "@tanstack/react-query";
import { describeAgent } from "@/components/agents/describe-agent";
import { useCommands } from "@/components/commands/use-commands";
import { CopyButton } from "@/components/common/copy";
import { PageHeader } from "@/components/common/page-header";
import { QueryBoundary } from "@/components/common/states";
import { Elapsed } from "@/components/common/time";
import { Changes } from "@/components/diff/changes";
import { useRun } from "@/components/run/run-context";
import { RunControls } from "@/components/run/run-controls";
import { RestartButton } from "@/components/steering/restart-button";
import { Transcript } from "@/components/transcript/transcript";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/components/ui/tabs";
import { runPath, storyPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { oneOf, useUrlState } from "@/lib/url-state";
import type { StoryView } from "@/protocol/views";
import type { JobEvidence } from "@/server/evidence/job-evidence";
import { CheckResults } from "./check-results";
import { Criteria } from "./criteria";
import { describeCost } from "./describe-cost";
import { describeTokens } from "./describe-tokens";
import { isLive, JobBadge, jobKindName, jobNames, jobSummary } from "./job-look";
import { useJobEvidence, useStoryEvidence } from "./use-evidence";

export function JobPage({ jobId }: { jobId: string }) {
  const { run, stories } = useRun();
  const query = useJobEvidence(jobId);
  const job = query.data;
  const story = stories.find(({ key }) => key === job?.storyKey);
  const breadcrumbs = [
    { label: run.name, href: runPath(run.id) },
    ...(story ? [{ label: story.key, href: storyPath(run.id, story.key) }] : []),
  ];
  return (
    <>
      <title>{`${story?.key ?? "Checks"} · Transcript · ${run.name} · Ralph Fleet`}</title>
      <PageHeader
        breadcrumbs={breadcrumbs}
        title={
          !job ? (
            "Transcript"
          ) : story ? (
            <NameInStory job={job} story={story} />
          ) : job.hook ? (
            `Hook ${job.hook}`
          ) : (
            "Checks of the base"
          )
        }
        actions={job && (isLive(job) ? <RunControls run={run} compact /> : <RestartButton job={job} />)}
      >
        {job && <JobBadge job={job} />}
      </PageHeader>
      <QueryBoundary query={query}>{(found) => <JobTabs key={found.id} job={found} />}</QueryBoundary>
    </>
  );
}

function NameInStory({ job, story }: { job: JobEvidence; story: StoryView }) {
  const names = jobNames(useStoryEvidence(story).data?.jobs ?? []);
  return [...names].find(([{ id }]) => id === job.id)?.[1] ?? jobKindName(job);
}

function JobTabs({ job }: { job: JobEvidence }) {
  const [url, setUrl] = useUrlState();
  const { iteration } = job;
  const verdicts = iteration?.verdicts;
  const panels = {
    ...(iteration && { prompt: <Prompt jobId={job.id} /> }),
    ...(iteration?.snapshot && {
      changes: <Changes runId={job.runId} storyKey={job.storyKey} to={iteration.snapshot} />,
    }),
    ...(verdicts && {
      verdicts: <Criteria criteria={verdicts.map(({ criterion }) => criterion)} verdicts={verdicts} />,
    }),
    ...(job.checks.length > 0 && { results: <CheckResults job={job} /> }),
  };
  const tabs = ["transcript" as const, ...(Object.keys(panels) as (keyof typeof panels)[])];
  const tab = oneOf(url.get("tab"), tabs) ?? "transcript";
  const show = (next: string | undefined) => setUrl({ tab: next === "transcript" ? null : (next ?? null) });
  useCommands([
    {
      id: "job.view",
      group: "Transcript",
      label: "Switch the view",
      keys: "v",
      run: () => show(tabs[tabs.indexOf(tab) + 1]),
    },
  ]);

  const tokens = describeTokens([iteration?.usage]);
  const cost = describeCost(job);
  return (
    <Tabs value={tab} onValueChange={show} className="flex min-h-0 flex-1 flex-col">
      <div className="grid grid-cols-1 gap-0.5 px-4 pt-3 md:px-6">
        <p className="wrap-anywhere line-clamp-3 empty:hidden">{jobSummary(job)}</p>
        <p className="flex flex-wrap gap-x-4 text-muted-foreground text-xs/5 tabular-nums">
          {iteration ? (
            <span>{describeAgent(iteration)}</span>
          ) : (
            job.commit && <span>Commit {job.commit.slice(0, 8)}</span>
          )}
          {job.startedAt !== null && <Elapsed since={job.startedAt} until={job.endedAt} />}
          {cost && <span>{cost}</span>}
          {iteration && iteration.billing !== "none" && (
            <span className="wrap-anywhere">Paid by {iteration.payer}</span>
          )}
          {tokens && <span>Tokens: {tokens}</span>}
        </p>
      </div>
      <TabsList aria-label="Parts of the job" className="px-4 md:px-6">
        {tabs.map((name) => (
          <TabsTrigger key={name} value={name} className="capitalize">
            {name}
          </TabsTrigger>
        ))}
      </TabsList>
      <TabsContent value={tab} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        {tab === "transcript" ? <Transcript job={job} /> : <div className="max-w-6xl p-4 md:px-6">{panels[tab]}</div>}
      </TabsContent>
    </Tabs>
  );
}

function Prompt({ jobId }: { jobId: string }) {
  const query = useQuery(useTRPC().evidence.prompt.queryOptions({ jobId }, { staleTime: "static" }));
  return (
    <QueryBoundary query={query}>
      {({ prompt }) => (
        <div className="overflow-clip rounded-lg border">
          <div className="flex items-center justify-between border-b bg-sidebar py-1 pr-1 pl-4 text-muted-foreground text-xs">
            Exactly as the agent received it
            <CopyButton text={prompt} label="Copy the prompt" />
          </div>
          <pre className="wrap-anywhere whitespace-pre-wrap px-4 py-3 text-xs/5">{prompt}</pre>
        </div>
      )}
    </QueryBoundary>
  );
}
