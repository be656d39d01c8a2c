import { useInfiniteQuery } from "@tanstack/react-query";
import Link from "next/link";
import { ScrollRegion } from "@/components/common/scroll-region";
import { ShowMore } from "@/components/common/show-more";
import { QueryBoundary } from "@/components/common/states";
import { useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { useRun } from "./run-context";

const BURST_MS = 300;

/** Who did what in this run, newest first. */
export function RunActivity() {
  const { run } = useRun();
  const query = useInfiniteQuery(
    useTRPC().run.activity.infiniteQueryOptions(
      { run: run.id, limit: 100 },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  useRefetchOn(query, run.version, BURST_MS);
  return (
    <QueryBoundary query={query}>
      {({ pages }) => (
        <ScrollRegion aria-label="Activity" className="px-4 py-2 md:px-6">
          <ol>
            {pages
              .flatMap((page) => page.entries)
              .map(({ at, action, storyKey, summary, actorKind, actorName }) => (
                <li key={`${at} ${action} ${storyKey} ${summary}`} className="flex items-baseline gap-3 py-1.5">
                  <time
                    dateTime={new Date(at).toISOString()}
                    title={new Date(at).toLocaleString()}
                    className="shrink-0 font-mono text-muted-foreground text-xs"
                  >
                    {new Date(at).toLocaleTimeString("en-GB")}
                  </time>
                  <p className="wrap-anywhere min-w-0 flex-1">{summary}</p>
                  {actorKind !== "system" && (
                    <span className="max-w-28 truncate text-muted-foreground text-xs">{actorName}</span>
                  )}
                </li>
              ))}
          </ol>
          <ShowMore query={query} size="sm" className="my-2">
            Show earlier
          </ShowMore>
          <Link
            prefetch={false}
            href={`/audit?run=${run.id}`}
            className="my-2 block w-fit text-muted-foreground text-xs underline underline-offset-2"
          >
            Search and export this in Audit
          </Link>
        </ScrollRegion>
      )}
    </QueryBoundary>
  );
}
