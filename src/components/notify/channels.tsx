import { useMutation, useQuery } from "@tanstack/react-query";
import { BellRing, Plus } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { ConfirmDelete } from "@/components/common/confirm-dialog";
import { ItemRow } from "@/components/common/item-row";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { ShownOnce } from "@/components/common/shown-once";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CHANNEL_LABELS } from "@/core/notify/channels";
import { useTRPC } from "@/lib/trpc";
import { type Channel, ChannelDialog } from "./channel-dialog";
import { describeInterests } from "./interests";

function ChannelRow({ channel, onEdit }: { channel: Channel; onEdit(): void }) {
  const { id, name, kind, target } = channel;
  const { notify } = useTRPC();
  const test = useMutation(notify.test.mutationOptions({ onSuccess: () => toast.success(`Sent to ${target}`) }));
  const remove = useMutation(notify.remove.mutationOptions());
  return (
    <ItemRow title={name} detail={`${CHANNEL_LABELS[kind]}, ${target} · ${describeInterests(channel)}`}>
      <Button variant="outline" size="sm" disabled={test.isPending} onClick={() => test.mutate({ id })}>
        Test
      </Button>
      <EditButton what={name} onClick={onEdit} />
      <ConfirmDelete
        what={name}
        description="Messages that are waiting for it are not sent."
        onConfirm={() => remove.mutate({ id })}
      />
    </ItemRow>
  );
}

export function Channels() {
  const query = useQuery(useTRPC().notify.list.queryOptions());
  const [editing, setEditing] = useState<{ channel: Channel | null } | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const add = (
    <Button variant="outline" onClick={() => setEditing({ channel: null })}>
      <Plus />
      Add channel
    </Button>
  );
  return (
    <Section title="Your channels" description="Slack, Discord, ntfy, e-mail or a signed webhook." actions={add}>
      <Card className="divide-y">
        <QueryBoundary query={query}>
          {(channels) =>
            channels.length === 0 ? (
              <EmptyState icon={BellRing} title="No channels yet" />
            ) : (
              channels.map((channel) => (
                <ChannelRow key={channel.id} channel={channel} onEdit={() => setEditing({ channel })} />
              ))
            )
          }
        </QueryBoundary>
      </Card>
      {editing && <ChannelDialog {...editing} onSecret={setSecret} onClose={() => setEditing(null)} />}
      {secret && (
        <ShownOnce
          title="The webhook’s secret"
          description="A Standard Webhooks library checks each message with it."
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
    </Section>
  );
}
