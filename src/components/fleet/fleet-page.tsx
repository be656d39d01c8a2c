"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Plus, RefreshCw, Server } from "lucide-react";
import { useState } from "react";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { pluralise } from "@/core/format";
import { useTRPC, useTRPCClient } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { AddWorkerDialog } from "./token-dialogs";
import { Tokens } from "./tokens";
import { type Worker, WorkerCard } from "./worker-card";

/** Latency, room and jobs change too often for the server to announce each time. */
const REFRESH_MS = 2_000;

function describeLoad(workers: Worker[]): string {
  const connected = workers.filter((worker) => worker.connected);
  const slots = connected.reduce((sum, { description }) => sum + description.slots, 0);
  const busy = connected.reduce((sum, { busySlots }) => sum + busySlots, 0);
  return `${connected.length} connected, with ${busy} of ${pluralise(slots, "slot")} at work.`;
}

export function FleetPage() {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const isAdmin = useMay("server:configure");
  const [isAdding, setAdding] = useState(false);
  const workers = useQuery(trpc.worker.list.queryOptions({}, { refetchInterval: REFRESH_MS }));
  const lookAgain = useMutation({
    mutationFn: () => client.worker.list.query({ refresh: true }),
    onSuccess: (list) => queryClient.setQueryData(trpc.worker.list.queryKey({}), list),
  });
  const add = (
    <Button onClick={() => setAdding(true)}>
      <Plus />
      Add a worker
    </Button>
  );
  return (
    <>
      <PageHeader title="Fleet" actions={isAdmin && add} />
      <PageBody>
        <Section
          title="Workers"
          count={workers.data?.length}
          description={workers.data?.length ? describeLoad(workers.data) : "The machines that run agents and checks."}
          actions={
            <Button
              variant="outline"
              title="Have each worker look again at what is installed"
              disabled={lookAgain.isPending}
              onClick={() => lookAgain.mutate()}
            >
              <RefreshCw />
              Detect agents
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
                    description="Runs wait until one does. An admin can add one, or start the server without --slots 0."
                  />
                </Card>
              ) : (
                list.map((worker) => <WorkerCard key={worker.id} worker={worker} mayControl={isAdmin} />)
              )
            }
          </QueryBoundary>
        </Section>
        {isAdmin && <Tokens />}
      </PageBody>
      {isAdding && <AddWorkerDialog onClose={() => setAdding(false)} />}
    </>
  );
}
