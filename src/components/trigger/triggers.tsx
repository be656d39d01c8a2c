import { useMutation, useQuery } from "@tanstack/react-query";
import { CalendarClock, Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmDelete, ConfirmDialog } from "@/components/common/confirm-dialog";
import { CopyButton } from "@/components/common/copy";
import { IfMay } from "@/components/common/if-may";
import { ItemRow } from "@/components/common/item-row";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { ShownOnce } from "@/components/common/shown-once";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { ProjectDeliveries } from "@/components/notify/delivery-log";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { formatClock } from "@/core/format";
import { useTRPC } from "@/lib/trpc";
import { describeCron } from "./describe-schedule";
import { type Trigger, TriggerDialog } from "./trigger-dialog";

interface RowProps {
  projectId: string;
  trigger: Trigger;
  onEdit(): void;
  onSecret(secret: string | null): void;
}

function TriggerRow({ projectId, trigger, onEdit, onSecret }: RowProps) {
  const { id, name, schedule, request, url, nextAt, startsAs, isPaused, isOwn, mayChange } = trigger;
  const calls = useTRPC().trigger;
  const fire = useMutation(calls.fire.mutationOptions());
  const pause = useMutation(calls.pause.mutationOptions());
  const remove = useMutation(calls.remove.mutationOptions());
  const renew = useMutation(calls.save.mutationOptions({ onSuccess: ({ secret }) => onSecret(secret) }));
  const facts = [
    schedule ? `${describeCron(schedule.cron) ?? schedule.cron} (${schedule.timeZone})` : url,
    nextAt && `Next: ${formatClock(nextAt)}`,
    `As ${startsAs}`,
  ];
  const small = { variant: "outline", size: "sm" } as const;
  return (
    <div className="items-center md:grid md:grid-cols-[minmax(0,1fr)_auto]">
      <ItemRow
        title={name}
        badges={isPaused && <Badge variant="outline">Paused</Badge>}
        detail={facts.filter(Boolean).join(" · ")}
      >
        {url && <CopyButton text={url} label={`Copy the address of ${name}`} />}
      </ItemRow>
      {mayChange && (
        <div className="flex items-center gap-2 pr-2 max-md:pb-2.5 max-md:pl-4">
          {isOwn && !isPaused && (
            <Button {...small} disabled={fire.isPending} onClick={() => fire.mutate({ projectId, id })}>
              Run now
            </Button>
          )}
          <Button {...small} onClick={() => pause.mutate({ projectId, id, isPaused: !isPaused })}>
            {isPaused ? "Resume" : "Pause"}
          </Button>
          {isOwn && url && (
            <ConfirmDialog
              trigger={<Button {...small}>New secret</Button>}
              title="Make a new secret?"
              description="Calls are refused until their sender has it."
              confirmLabel="Make it"
              onConfirm={() => renew.mutate({ projectId, id, name, schedule, request, newSecret: true })}
            />
          )}
          <EditButton what={name} onClick={onEdit} />
          <ConfirmDelete
            what={name}
            description="Runs that it has started go on."
            onConfirm={() => remove.mutate({ projectId, id })}
          />
        </div>
      )}
    </div>
  );
}

export function Automation({ projectId }: { projectId: string }) {
  const query = useQuery(useTRPC().trigger.list.queryOptions({ projectId }));
  const [editing, setEditing] = useState<{ trigger: Trigger | null } | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const shared = { projectId, onSecret: setSecret };
  const add = (
    <IfMay permission="run:start">
      <Button variant="outline" onClick={() => setEditing({ trigger: null })}>
        <Plus />
        Add trigger
      </Button>
    </IfMay>
  );
  return (
    <div className="flex flex-col gap-8">
      <Section title="Triggers" description="They start runs on a schedule, or by signed webhook." actions={add}>
        <Card className="divide-y">
          <QueryBoundary query={query}>
            {(triggers) =>
              triggers.length === 0 ? (
                <EmptyState icon={CalendarClock} title="No triggers yet" />
              ) : (
                triggers.map((trigger) => (
                  <TriggerRow key={trigger.id} {...shared} trigger={trigger} onEdit={() => setEditing({ trigger })} />
                ))
              )
            }
          </QueryBoundary>
        </Card>
      </Section>
      <ProjectDeliveries projectId={projectId} />
      {editing && <TriggerDialog {...shared} {...editing} onClose={() => setEditing(null)} />}
      {secret && (
        <ShownOnce
          title="The webhook’s secret"
          description="Sign each call with it, through a Standard Webhooks library."
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
    </div>
  );
}
