import { Server } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";
import { agentLabel } from "@/components/common/agent-picker";
import { Fact } from "@/components/common/fact";
import { Notice } from "@/components/common/section";
import { Elapsed, RelativeTime } from "@/components/common/time";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { formatRoom } from "@/core/fleet/format";
import { pluralise } from "@/core/format";
import { jobPath } from "@/core/page-paths";
import type { RouterOutputs } from "@/lib/trpc";
import type { WorkerState } from "@/protocol/fleet";
import { WorkerMenu } from "./worker-menu";

export type Worker = RouterOutputs["worker"]["list"][number];

const STATES: Record<WorkerState, [label: string, variant: ComponentProps<typeof Badge>["variant"]]> = {
  active: ["Active", "success"],
  draining: ["Draining", "attention"],
  drained: ["Drained", "attention"],
  paused: ["Paused", "attention"],
  leaving: ["Shutting down", "attention"],
  offline: ["Offline", "muted"],
};

function Facts({ worker }: { worker: Worker }) {
  const { connected, lastSeenAt, latencyMs, vitals, busySlots, description } = worker;
  return (
    <dl className="grid grid-cols-2 gap-x-4 gap-y-3 px-4 py-3 md:grid-cols-5">
      <Fact label="Slots at work">{`${busySlots} of ${description.slots}`}</Fact>
      {connected ? (
        <Fact label="Latency">{latencyMs === null ? "No answer yet" : `${Math.ceil(latencyMs)} ms`}</Fact>
      ) : (
        <Fact label="Last seen">
          <RelativeTime at={lastSeenAt} />
        </Fact>
      )}
      {vitals && <Fact label="Free disk">{formatRoom(vitals.disk)}</Fact>}
      {vitals && <Fact label="Free memory">{formatRoom(vitals.memory)}</Fact>}
      <Fact label="Sandbox">{description.sandboxProblem ? "Cannot start" : "Works"}</Fact>
      <Fact label="Agents" className="col-span-full">
        <div className="flex flex-wrap items-center gap-1.5">
          {description.agents.map(({ name, path, version, sharesLogin }) => (
            <Badge key={name} variant="outline" title={path ?? undefined} className="text-foreground">
              {[agentLabel(name), version].filter(Boolean).join(" ")}
              {sharesLogin && ", shares its login"}
            </Badge>
          ))}
        </div>
      </Fact>
    </dl>
  );
}

function Jobs({ worker: { jobs, busySlots } }: { worker: Worker }) {
  return (
    <ul aria-label="Current jobs" className="py-1">
      {jobs.map(({ id, runId, runName, storyKey, kind, startedAt }) => (
        <li key={id}>
          <Link href={jobPath(runId, id)} prefetch={false} className="flex gap-3 px-4 py-1.5 hover:bg-accent">
            <span className="truncate font-medium">{runName}</span>
            <span className="flex-1 truncate text-muted-foreground">
              {kind === "checks" ? `Checks of ${storyKey ?? "the base"}` : storyKey}
            </span>
            <Elapsed since={startedAt} className="shrink-0 text-muted-foreground" />
          </Link>
        </li>
      ))}
      {busySlots > jobs.length && (
        <li className="px-4 py-1.5 text-muted-foreground">
          {pluralise(busySlots - jobs.length, "job")} of other projects
        </li>
      )}
    </ul>
  );
}

export function WorkerCard({ worker, mayControl }: { worker: Worker; mayControl: boolean }) {
  const { name, labels, version, sandboxProblem, diskProblem } = worker.description;
  const [state, variant] = STATES[worker.state];
  const { token } = worker;
  const origin = token ? `Token ${token.name}${token.isLimited ? ", for some projects" : ""}` : "The server’s own";
  return (
    <Card role="group" aria-label={name} className="divide-y">
      <div className="flex items-start gap-2 py-2 pr-2 pl-4">
        <div className="flex min-h-7 min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1 max-md:pt-1.5">
          <Server className="size-4 text-muted-foreground" />
          <h3 className="wrap-anywhere font-medium">{name}</h3>
          <Badge variant={variant}>{state}</Badge>
          {labels.map((label) => (
            <Badge key={label} variant="outline">
              {label}
            </Badge>
          ))}
          <span className="wrap-anywhere text-muted-foreground text-xs max-md:w-full md:ml-auto">
            {origin} · version {version}
          </span>
        </div>
        {mayControl && <WorkerMenu worker={worker} />}
      </div>
      <Facts worker={worker} />
      {[sandboxProblem, diskProblem].filter(Boolean).map((problem) => (
        <div key={problem} className="p-3">
          <Notice warning>{problem}</Notice>
        </div>
      ))}
      {worker.busySlots > 0 && <Jobs worker={worker} />}
    </Card>
  );
}
