import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { GitCommitHorizontal } from "lucide-react";
import Link from "next/link";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RunStatusIcon, StoryStatusIcon } from "@/components/common/status";
import { RelativeTime } from "@/components/common/time";
import { Card } from "@/components/ui/card";
import { pluralise } from "@/core/format";
import { formatSpend } from "@/core/money/spend";
import { subjectPath } from "@/core/page-paths";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useLastVisit } from "./visit";

type News = RouterOutputs["home"]["recent"];

const ICONS = {
  "run.completed": <RunStatusIcon status="completed" />,
  "run.failed": <RunStatusIcon status="failed" />,
  "run.stopped": <RunStatusIcon status="stopped" />,
  "run.needs_attention": <RunStatusIcon status="needs_attention" />,
  "story.landed": <GitCommitHorizontal className="size-4 shrink-0 text-muted-foreground" />,
  "story.held": <StoryStatusIcon status="needs_attention" />,
  "story.failed": <StoryStatusIcon status="failed" />,
};

function describe({ landed, ended, costUsd, ...notes }: NonNullable<News["totals"]>): string {
  const parts = [
    landed > 0 && `${pluralise(landed, "story")} landed`,
    ended > 0 && `${pluralise(ended, "run")} ended`,
    costUsd && `${formatSpend(costUsd, notes)} spent`,
  ];
  return parts.filter(Boolean).join(", ") || "nothing has landed or ended";
}

function Entries({ entries, since }: { entries: News["entries"]; since: number | null }) {
  const firstOld = since === null ? undefined : entries.find(({ at }) => at <= since);
  if (entries.length === 0)
    return (
      <EmptyState title="Nothing has happened yet" description="Landed stories and finished runs will appear here." />
    );
  return (
    <ul className="divide-y">
      {entries.map((entry) => (
        <li key={entry.id}>
          {entry === firstOld && <p className="border-b bg-sidebar px-4 py-1 text-muted-foreground text-xs">Earlier</p>}
          <Link
            prefetch={false}
            href={subjectPath(entry.runId, entry.storyKey)}
            className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-2 px-4 py-2 -outline-offset-2 hover:bg-accent md:grid-cols-[auto_minmax(0,1fr)_auto_4.5rem]"
          >
            {ICONS[entry.action]}
            <span className="truncate">
              {entry.storyTitle && <span className="mr-2">{entry.storyTitle}</span>}
              <span className={entry.storyTitle ? "text-muted-foreground" : undefined}>{entry.summary}</span>
            </span>
            <span className="max-w-64 truncate text-muted-foreground text-xs max-md:col-start-2 max-md:row-start-2">
              {entry.runName}
            </span>
            <RelativeTime at={entry.at} className="text-right text-muted-foreground text-xs" />
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Recent() {
  const since = useLastVisit();
  const news = useQuery(useTRPC().home.recent.queryOptions({ since }, { placeholderData: keepPreviousData }));
  const totals = news.data?.totals;
  return (
    <Section
      title={since ? "Since your last visit" : "Recently"}
      description={
        since &&
        totals && (
          <>
            You were here <RelativeTime at={since} />. Since then, {describe(totals)}.
          </>
        )
      }
    >
      <Card className="overflow-hidden">
        <QueryBoundary query={news}>{({ entries }) => <Entries entries={entries} since={since} />}</QueryBoundary>
      </Card>
    </Section>
  );
}
