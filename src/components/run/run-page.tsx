"use client";

import { Info } from "lucide-react";
import { useRouter } from "next/navigation";
import { useCallback, useRef } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { PageHeader } from "@/components/common/page-header";
import { RUN_LOOKS, RunStatusBadge, RunStatusIcon, UnverifiedBadge } from "@/components/common/status";
import { RunPullRequest } from "@/components/forge/run-pull-request";
import { HookResults } from "@/components/steering/hook-results";
import { SteeringNotes } from "@/components/steering/steering-notes";
import { projectPath, storyPath } from "@/core/page-paths";
import { useUrlState } from "@/lib/url-state";
import { cn } from "@/lib/utils";
import { BlockedHosts } from "./blocked-hosts";
import { OutputPanel } from "./output-panel";
import { pickShown } from "./pick-output";
import { RunActions } from "./run-actions";
import { RunAttention } from "./run-attention";
import { useRun } from "./run-context";
import { RunFacts } from "./run-facts";
import { RunMoney } from "./run-money";
import { RunViews, useRunView } from "./run-views";
import { useFilteredStories } from "./story-filter";
import { useStoryKeys } from "./use-story-keys";
import { useTitle } from "./use-title";
import { useWatchedStory } from "./use-watched-story";

const TINTS = {
  attention: "bg-status-attention/8",
  danger: "bg-status-danger/8",
  muted: "bg-sidebar",
  success: "",
  running: "",
};

export function RunPage() {
  const detail = useRun();
  const { run, notices } = detail;
  useTitle(`${run.name} · ${RUN_LOOKS[run.status].label} · Ralph Fleet`);
  const router = useRouter();
  const [url, setUrl] = useUrlState();
  const stories = useFilteredStories();
  const shownKey = pickShown(url, useWatchedStory(detail));
  const view = useRunView();
  const isDiff = view === "changes";
  const isChart = view === "graph" || view === "timeline";

  const output = useRef<HTMLElement>(null);
  const select = useCallback(
    (story: string | null, job: string | null = null) => {
      setUrl({ story, job });
      output.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    },
    [setUrl],
  );
  useStoryKeys(stories, shownKey, select);
  useCommands([
    {
      id: "story.open",
      group: "Run",
      label: "Open the story",
      keys: "o",
      run: () => shownKey !== null && router.push(storyPath(run.id, shownKey)),
    },
  ]);

  return (
    <>
      <PageHeader
        breadcrumbs={[{ label: run.projectName, href: projectPath(run.projectId) }]}
        title={run.name}
        actions={<RunActions />}
      >
        <RunStatusBadge status={run.status} />
        <UnverifiedBadge count={run.unverified} />
      </PageHeader>
      {run.reason && (
        <div
          className={cn("flex items-center gap-2.5 border-b px-4 py-2.5 md:px-6", TINTS[RUN_LOOKS[run.status].tone])}
        >
          <RunStatusIcon status={run.status} className="max-md:hidden" />
          <div className="min-w-0 flex-1">
            <RunAttention run={run} />
          </div>
        </div>
      )}
      <BlockedHosts runId={run.id} className="border-b px-4 md:px-6" />
      <SteeringNotes className="border-b px-4 md:px-6" />
      <RunPullRequest />
      <RunFacts />
      <HookResults onSelect={(job) => select(null, job)} />
      <RunMoney />
      {notices.map((notice) => (
        <p key={notice} className="wrap-anywhere flex gap-1.5 px-4 pb-2.5 text-muted-foreground text-xs md:px-6">
          <Info className="mt-px size-3.5 shrink-0" />
          {notice}
        </p>
      ))}
      <div className="flex shrink-0 border-t max-lg:flex-col-reverse lg:min-h-96 lg:flex-1">
        <div
          className={cn(
            "flex min-w-0 flex-col",
            isChart ? "lg:flex-[16]" : "lg:flex-[11]",
            !isDiff && "max-lg:h-[70dvh]",
          )}
        >
          <RunViews stories={stories} selectedKey={shownKey} onSelect={select} />
        </div>
        {!isDiff && (
          <section
            ref={output}
            aria-label="Live output"
            className="flex min-w-0 scroll-mt-24 flex-col max-lg:h-[min(30rem,54dvh)] max-lg:border-b lg:flex-[10] lg:border-l"
          >
            <OutputPanel story={detail.stories.find(({ key }) => key === shownKey)} />
          </section>
        )}
      </div>
    </>
  );
}
