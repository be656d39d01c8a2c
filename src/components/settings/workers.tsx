import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { RefreshCw, Server } from "lucide-react";
import { agentLabel } from "@/components/common/agent-picker";
import { Notice, Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { pluralise } from "@/core/format";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";

function WorkerCard({
  worker: { connected, lastSeenAt, description },
}: {
  worker: RouterOutputs["worker"]["list"][number];
}) {
  const { name, slots, agents, sandboxProblem, diskProblem } = description;
  return (
    <Card className="divide-y">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 px-4 py-3">
        <Server className="size-4 text-muted-foreground" />
        <span className="wrap-anywhere font-medium">{name}</span>
        <Badge variant={connected ? "success" : "muted"}>
          {connected ? (
            "Connected"
          ) : (
            <>
              Last seen <RelativeTime at={lastSeenAt} />
            </>
          )}
        </Badge>
        <span className="ml-auto text-muted-foreground">
          {pluralise(slots, "slot")}
          {sandboxProblem ? "" : " · sandbox works"}
        </span>
      </div>
      {sandboxProblem && (
        <div className="p-3">
          <Notice warning>{sandboxProblem}</Notice>
        </div>
      )}
      {diskProblem && (
        <div className="p-3">
          <Notice warning>{diskProblem}</Notice>
        </div>
      )}
      {agents.map((agent) => (
        <div key={agent.name} className="flex items-center gap-3 px-4 py-2.5">
          <span className="w-32 shrink-0">{agentLabel(agent.name)}</span>
          <code className="flex-1 truncate text-muted-foreground text-xs">{agent.path}</code>
          {agent.sharesLogin && <Badge>Shares its login</Badge>}
        </div>
      ))}
    </Card>
  );
}

export function Workers() {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const workers = useQuery(trpc.worker.list.queryOptions({}));
  const lookAgain = useMutation({
    mutationFn: () => client.worker.list.query({ refresh: true }),
    onSuccess: (list) => queryClient.setQueryData(trpc.worker.list.queryKey({}), list),
  });
  return (
    <Section
      title="Workers"
      description="The machines that run agents and checks, and what is installed on each."
      actions={
        <Button variant="outline" disabled={lookAgain.isPending} onClick={() => lookAgain.mutate()}>
          <RefreshCw />
          Look again
        </Button>
      }
    >
      <QueryBoundary query={workers}>
        {(list) =>
          list.length === 0 ? (
            <Card>
              <EmptyState
                icon={Server}
                title="No worker has connected"
                description="Runs wait until one does. Start the server without --slots 0, or run ralph-fleet worker."
              />
            </Card>
          ) : (
            list.map((worker) => <WorkerCard key={worker.id} worker={worker} />)
          )
        }
      </QueryBoundary>
    </Section>
  );
}
