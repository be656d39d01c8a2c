import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useReducer } from "react";
import { ShowMore } from "@/components/common/show-more";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useSocketEvent } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { AuditEntry } from "./audit-entry";
import { AuditFilters } from "./audit-filters";
import { FILTER_PARAMETERS, useAuditFilter } from "./use-audit-filter";

const BURST_MS = 1_000;
/** For what no socket tells of, such as a sign-in. */
const POLL_MS = 15_000;

/** The history of everything that the reader may see, or of one project. */
export function AuditLog({ projectId }: { projectId?: string }) {
  const [, update] = useUrlState();
  const filter = useAuditFilter(projectId);
  const query = useInfiniteQuery(
    useTRPC().audit.list.infiniteQueryOptions(filter, {
      getNextPageParam: (page) => page.nextCursor,
      placeholderData: keepPreviousData,
      refetchInterval: POLL_MS,
    }),
  );
  const [news, noteNews] = useReducer((count: number) => count + 1, 0);
  useSocketEvent("run:changed", ({ activity }) => activity.length > 0 && noteNews());
  useSocketEvent("changed", () => noteNews());
  useRefetchOn(query, news, BURST_MS);

  const clear = () => update(Object.fromEntries(FILTER_PARAMETERS.map((name) => [name, null])));
  const nothing = (
    <EmptyState
      icon={Search}
      title="No entry matches"
      description="Try other words, or fewer filters."
      action={
        <Button variant="outline" onClick={clear}>
          Clear filters
        </Button>
      }
    />
  );
  return (
    <div className="flex flex-col gap-3">
      <AuditFilters filter={filter} isOfOneProject={projectId !== undefined} />
      <Card className="overflow-hidden">
        <QueryBoundary query={query}>
          {({ pages }) =>
            pages[0]?.entries.length ? (
              <ol aria-label="Entries" className="divide-y">
                {pages
                  .flatMap(({ entries }) => entries)
                  .map((entry) => (
                    <AuditEntry key={entry.id} entry={entry} showProject={projectId === undefined} />
                  ))}
              </ol>
            ) : (
              nothing
            )
          }
        </QueryBoundary>
      </Card>
      <ShowMore query={query} className="self-center">
        Show earlier
      </ShowMore>
    </div>
  );
}
