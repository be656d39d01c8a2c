import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { agentLabel } from "@/components/common/agent-picker";
import { Cost } from "@/components/common/cost";
import { ShowMore } from "@/components/common/show-more";
import { QueryBoundary } from "@/components/common/states";
import { RunStatusBadge, RunStatusIcon, UnverifiedBadge } from "@/components/common/status";
import { StoryProgressBar, totalStories } from "@/components/common/story-progress-bar";
import { Elapsed, RelativeTime } from "@/components/common/time";
import { Card } from "@/components/ui/card";
import { Table, TableBody, TableCell, TableHead, TableHeader, TableRow } from "@/components/ui/table";
import { runPath } from "@/core/page-paths";
import { useLatestRun } from "@/lib/latest-runs";
import { type RouterInputs, useTRPC } from "@/lib/trpc";
import type { RunSummary } from "@/protocol/views";

const PAGE_SIZE = 30;

function RunRow({ fetched, showProject }: { fetched: RunSummary; showProject: boolean }) {
  const run = useLatestRun(fetched);
  return (
    <TableRow className="hover:bg-sidebar">
      <TableCell>
        <div className="flex items-center gap-2">
          <RunStatusIcon status={run.status} className="lg:hidden" />
          <Link prefetch={false} href={runPath(run.id)} className="truncate font-medium after:absolute after:inset-0">
            {run.name}
          </Link>
          <UnverifiedBadge count={run.unverified} />
        </div>
        <p className="truncate text-muted-foreground text-xs max-lg:pl-6">
          {showProject && <span className="mr-2">{run.projectName}</span>}
          <span className="font-mono">{run.branch}</span>
        </p>
      </TableCell>
      <TableCell className="max-lg:hidden">
        <RunStatusBadge status={run.status} />
      </TableCell>
      <TableCell className="max-md:px-0">
        <div className="flex items-center gap-2 text-muted-foreground text-xs tabular-nums">
          <StoryProgressBar counts={run.storyCounts} className="w-16 shrink-0 max-md:hidden" />
          {run.storyCounts.done}/{totalStories(run.storyCounts)}
        </div>
      </TableCell>
      <TableCell className="text-muted-foreground max-xl:hidden">
        <p className="truncate">{agentLabel(run.agent)}</p>
        {run.model && <p className="truncate text-xs">{run.model}</p>}
      </TableCell>
      <TableCell className="text-right max-md:hidden">
        <Cost usd={run.costUsd} spend={run.spend} />
      </TableCell>
      <TableCell className="text-right text-muted-foreground max-xl:hidden">
        <Elapsed since={run.workingSince} baseMs={run.workMs} />
      </TableCell>
      <TableCell className="text-right text-muted-foreground max-md:pl-0 max-md:text-xs">
        <RelativeTime at={run.createdAt} />
        <p className="text-foreground md:hidden">
          <Cost usd={run.costUsd} spend={run.spend} />
        </p>
      </TableCell>
    </TableRow>
  );
}

export function RunTable({
  filter,
  empty,
}: {
  filter: Extract<RouterInputs["run"]["list"], object>;
  empty: ReactNode;
}) {
  const list = useInfiniteQuery(
    useTRPC().run.list.infiniteQueryOptions(
      { ...filter, limit: PAGE_SIZE },
      { getNextPageParam: (page) => page.nextCursor, placeholderData: keepPreviousData },
    ),
  );
  return (
    <Card className="overflow-hidden">
      <QueryBoundary query={list}>
        {({ pages }) => {
          const runs = pages.flatMap((page) => page.runs);
          if (runs.length === 0) return empty;
          return (
            <Table className="table-fixed">
              <TableHeader>
                <TableRow>
                  <TableHead>Run</TableHead>
                  <TableHead className="w-38 max-lg:hidden">Status</TableHead>
                  <TableHead className="w-14 max-md:px-0 md:w-36">Stories</TableHead>
                  <TableHead className="w-40 max-xl:hidden">Agent</TableHead>
                  <TableHead className="w-22 text-right max-md:hidden">Cost</TableHead>
                  <TableHead className="w-22 text-right max-xl:hidden">Time</TableHead>
                  <TableHead className="w-20 text-right md:w-28">Started</TableHead>
                </TableRow>
              </TableHeader>
              <TableBody>
                {runs.map((run) => (
                  <RunRow key={run.id} fetched={run} showProject={!filter.projectId} />
                ))}
              </TableBody>
            </Table>
          );
        }}
      </QueryBoundary>
      <ShowMore query={list} variant="ghost" size="lg" className="w-full rounded-none border-t">
        Show older runs
      </ShowMore>
    </Card>
  );
}
