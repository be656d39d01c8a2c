import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { AGENTS, type AgentDefinition } from "@/core/agents";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { AssignLoginDialog } from "./assign-login-dialog";

type Worker = RouterOutputs["worker"]["list"][number];

function Place({ agent, worker }: { agent: AgentDefinition; worker: Worker }) {
  const credentials = useQuery(useTRPC().credential.list.queryOptions()).data;
  const isAdmin = useMay("server:configure");
  const [isAssigning, setAssigning] = useState(false);
  const { name, agents } = worker.description;
  const found = agents.find((each) => each.name === agent.name);
  const login = credentials?.find((each) => each.workerId === worker.id && each.agent === agent.name);
  return (
    <div className="flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1 text-muted-foreground">
      <span className="wrap-anywhere text-foreground">{name}</span>
      {found?.version && <code className="text-xs">{found.version}</code>}
      {!worker.connected && <Badge variant="muted">Not connected</Badge>}
      {agent.login && (
        <Badge variant={found?.signedIn ? "success" : "muted"}>{found?.signedIn ? "Signed in" : "Not signed in"}</Badge>
      )}
      {found?.signedIn && !found.sharesLogin && (
        <span className="text-xs">
          To let runs use that login, run <code>ralph-fleet agent share-login {agent.name}</code> there.
        </span>
      )}
      {found?.sharesLogin && (login || isAdmin) && (
        <span className="text-xs">The login belongs to {login?.ownerName ?? "the first admin"}.</span>
      )}
      {found?.sharesLogin && isAdmin && !login && (
        <Button size="sm" variant="outline" onClick={() => setAssigning(true)}>
          Assign the login
        </Button>
      )}
      {isAssigning && (
        <AssignLoginDialog agent={agent} workerId={worker.id} workerName={name} onClose={() => setAssigning(false)} />
      )}
    </div>
  );
}

export function Installed() {
  const workers = useQuery(useTRPC().worker.list.queryOptions({}));
  function rows(list: Worker[]) {
    const agents = AGENTS.filter(({ name }) => name !== "command").map((agent) => ({
      agent,
      places: list.filter(({ description }) => description.agents.some(({ name }) => name === agent.name)),
    }));
    return agents
      .toSorted((a, b) => Number(b.places.length > 0) - Number(a.places.length > 0))
      .map(({ agent, places }) => (
        <li
          key={agent.name}
          aria-label={agent.label}
          className="grid grid-cols-1 gap-x-4 px-4 py-2.5 md:grid-cols-[15rem_1fr]"
        >
          <p className="flex min-h-7 flex-wrap items-center gap-2 self-start">
            <span className="font-medium">{agent.label}</span>
            {!agent.isTried && <Badge title="Never tried against the real program">Untried</Badge>}
          </p>
          <div className="grid grid-cols-1 gap-1">
            {places.map((worker) => (
              <Place key={worker.id} agent={agent} worker={worker} />
            ))}
            {places.length === 0 && (
              <p className="py-1 text-muted-foreground">
                No worker has <code className="text-xs">{agent.program}</code> on its PATH.
              </p>
            )}
          </div>
        </li>
      ));
  }
  return (
    <Section title="Installed" description="What each worker has, and whether its user is signed in there.">
      <Card>
        <QueryBoundary query={workers}>{(list) => <ul className="divide-y">{rows(list)}</ul>}</QueryBoundary>
      </Card>
    </Section>
  );
}
