import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { Cost } from "@/components/common/cost";
import { IfMay } from "@/components/common/if-may";
import { RunStatusBadge, StoryStatusIcon } from "@/components/common/status";
import { totalStories } from "@/components/common/story-progress-bar";
import { RunAttention } from "@/components/run/run-attention";
import { RunControls } from "@/components/run/run-controls";
import { StoryAttention } from "@/components/story/story-attention";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { pluralise } from "@/core/format";
import { runPath, storyPath } from "@/core/page-paths";
import { hasEnded } from "@/core/statuses";
import { useLatestRun } from "@/lib/latest-runs";
import { useTRPC } from "@/lib/trpc";
import { ProjectScope } from "@/lib/use-may";
import { isLive, type OverviewRun } from "./use-overview";

const STORIES_PER_CLICK = 20;

export function AttentionCard({ entry }: { entry: OverviewRun }) {
  const run = useLatestRun(entry.run);
  const { home } = useTRPC();
  const dismiss = useMutation(home.dismiss.mutationOptions());
  const [limit, setLimit] = useState(0);
  const longer = useQuery(
    home.waiting.queryOptions({ run: run.id, limit }, { enabled: limit > 0, placeholderData: keepPreviousData }),
  );
  const waiting = longer.data ?? entry.waiting;
  const more = run.storyCounts.needs_attention + run.storyCounts.failed - waiting.length;
  const isAboutStories = run.reasonCode === "stories_held" || run.reasonCode === "stories_failed";
  // A run that is still live shows its reason under "Live runs".
  const hasOwnQuestion = !isLive(run) && !(isAboutStories && entry.waiting.length > 0);
  if (dismiss.isPending || dismiss.isSuccess) return null;
  return (
    <Card className="divide-y">
      <div className="flex min-h-11 items-center gap-2 py-1 pr-2 pl-4">
        <Link href={runPath(run.id)} className="truncate py-1 font-medium hover:underline">
          {run.name}
        </Link>
        <span className="truncate text-muted-foreground max-md:hidden">{run.projectName}</span>
        <RunStatusBadge status={run.status} className="mr-auto" />
        <span className="flex shrink-0 gap-3 pr-2 text-muted-foreground text-xs tabular-nums max-md:hidden">
          {run.storyCounts.done} of {totalStories(run.storyCounts)} done
          {run.costUsd !== null && <Cost usd={run.costUsd} spend={run.spend} />}
        </span>
        {run.status === "needs_attention" && <RunControls run={run} compact />}
        {hasEnded(run.status) && (
          <IfMay permission="run:control" projectId={run.projectId}>
            <Button
              variant="ghost"
              size="icon-sm"
              aria-label={`Dismiss ${run.name}`}
              title="Dismiss"
              onClick={() => dismiss.mutate({ run: run.id })}
            >
              <X />
            </Button>
          </IfMay>
        )}
      </div>
      {hasOwnQuestion && (
        <div className="p-4 empty:hidden">
          <RunAttention run={run} />
        </div>
      )}
      {waiting.map((story) => (
        <div key={story.key} className="grid grid-cols-1 gap-2 p-4">
          <Link href={storyPath(run.id, story.key)} className="flex items-center gap-2 hover:underline">
            <StoryStatusIcon status={story.status} />
            <span className="shrink-0 font-mono text-muted-foreground text-xs">{story.key}</span>
            <span className="truncate">{story.title}</span>
          </Link>
          <ProjectScope value={run.projectId}>
            <StoryAttention runId={run.id} story={story} />
          </ProjectScope>
        </div>
      ))}
      {more > 0 && (
        <button
          type="button"
          className="block w-full px-4 py-2.5 text-left text-muted-foreground -outline-offset-2 hover:text-foreground"
          onClick={() => setLimit(waiting.length + STORIES_PER_CLICK)}
        >
          Show {pluralise(Math.min(more, STORIES_PER_CLICK), "more story")}
          {more > STORIES_PER_CLICK && ` of ${more}`}
        </button>
      )}
    </Card>
  );
}
