import { type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import Link from "next/link";
import { ItemRow } from "@/components/common/item-row";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { formatClock, pluralise } from "@/core/format";
import { runPath } from "@/core/page-paths";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";

const TROUBLES: Record<string, { label: string; color: string }> = {
  due: { label: "Waiting", color: "text-status-attention" },
  failed: { label: "Failed", color: "text-status-danger" },
};

interface LogProps {
  description: string;
  query: UseQueryResult<RouterOutputs["delivery"]["list"], { message: string }>;
  onRetry?: (id: string) => void;
}

function Log({ description, query, onRetry }: LogProps) {
  return (
    <Section title="Delivery log" description={description}>
      <Card className="divide-y">
        <QueryBoundary query={query}>
          {(entries) =>
            entries.length === 0 ? (
              <EmptyState icon={Send} title="Nothing has been sent" />
            ) : (
              entries.map(({ id, summary, status, attempts, detail, at, dueAt, runId }) => {
                const trouble = TROUBLES[status];
                const badge = (
                  <Badge variant="outline" className={trouble?.color}>
                    {trouble?.label ?? "Done"}
                  </Badge>
                );
                const facts = (
                  <>
                    <RelativeTime at={at} />
                    {attempts > 1 && ` · ${pluralise(attempts, "attempt")}`}
                    {dueAt && attempts > 0 && ` · next at ${formatClock(dueAt)}`}
                    {detail && ` · ${detail}`}{" "}
                    {runId && (
                      <Link href={runPath(runId)} className="whitespace-nowrap underline">
                        Open the run
                      </Link>
                    )}
                  </>
                );
                return (
                  <ItemRow key={id} title={summary} badges={badge} detail={facts}>
                    {trouble && onRetry && (
                      <Button variant="outline" size="sm" onClick={() => onRetry(id)}>
                        Retry now
                      </Button>
                    )}
                  </ItemRow>
                );
              })
            )
          }
        </QueryBoundary>
      </Card>
    </Section>
  );
}

export function OwnDeliveries() {
  const { delivery } = useTRPC();
  const retry = useMutation(delivery.retryOwn.mutationOptions());
  return (
    <Log
      description="What a service could not take is tried again for three days."
      query={useQuery(delivery.listOwn.queryOptions())}
      onRetry={(id) => retry.mutate({ id })}
    />
  );
}

export function ProjectDeliveries({ projectId }: { projectId: string }) {
  const { delivery } = useTRPC();
  const retry = useMutation(delivery.retry.mutationOptions());
  return (
    <Log
      description="Starts by trigger or label, and updates to trackers and pull requests."
      query={useQuery(delivery.list.queryOptions({ projectId }))}
      onRetry={useMay("project:configure", projectId) ? (id) => retry.mutate({ projectId, id }) : undefined}
    />
  );
}
