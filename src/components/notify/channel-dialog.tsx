import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { CHANNEL_KINDS, CHANNEL_LABELS, type ChannelKind } from "@/core/notify/channels";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useInterestFields } from "./interests";

export type Channel = RouterOutputs["notify"]["list"][number];

const ADDRESSES: Record<ChannelKind, [placeholder: string, hint: string]> = {
  slack: ["https://hooks.slack.com/services/…", "That of an incoming webhook. It is not shown again."],
  discord: ["https://discord.com/api/webhooks/…", "That of a channel’s webhook. It is not shown again."],
  ntfy: ["https://ntfy.sh/TOPIC", "The server and the topic."],
  email: ["you@example.com", "It is sent through the mail server that an admin has set."],
  webhook: ["https://example.com/hook", "Each message is signed. You get the secret next."],
};

interface ChannelDialogProps {
  /** Null adds one. */
  channel: Channel | null;
  onSecret(secret: string | null): void;
  onClose(): void;
}

export function ChannelDialog({ channel, onSecret, onClose }: ChannelDialogProps) {
  const { notify } = useTRPC();
  const [kind, setKind] = useState(channel?.kind ?? "slack");
  const { fields, interests } = useInterestFields(channel);
  const meta = { inlineError: true };
  const edit = useMutation(notify.edit.mutationOptions({ meta, onSuccess: onClose }));
  const add = useMutation(
    notify.add.mutationOptions({
      meta,
      onSuccess({ secret }) {
        onSecret(secret);
        onClose();
      },
    }),
  );
  const [placeholder, hint] = ADDRESSES[kind];
  return (
    <FormDialog
      title={channel ? `Change ${channel.name}` : "Add a channel"}
      description="It hears only of projects that you may see at the time."
      submitLabel="Save"
      busy={add.isPending || edit.isPending}
      error={add.error ?? edit.error}
      onSubmit={(field) => {
        const choice = { name: field("name"), ...interests };
        if (channel) edit.mutate({ ...choice, id: channel.id });
        else add.mutate({ ...choice, kind, address: field("address"), token: field("token") });
      }}
      onClose={onClose}
    >
      {!channel && (
        <>
          <Field label="Kind">
            {(id) => (
              <Choice
                id={id}
                options={CHANNEL_KINDS.map((each) => [each, CHANNEL_LABELS[each]])}
                value={kind}
                onChange={(chosen) => setKind(CHANNEL_KINDS.find((each) => each === chosen) ?? kind)}
              />
            )}
          </Field>
          <TextField
            label="Address"
            hint={hint}
            name="address"
            required
            autoComplete="off"
            inputMode="url"
            placeholder={placeholder}
          />
          {kind === "ntfy" && (
            <TextField
              label="Access token"
              hint="Only for a protected topic."
              name="token"
              type="password"
              autoComplete="new-password"
            />
          )}
        </>
      )}
      <TextField
        label="Name"
        name="name"
        maxLength={60}
        defaultValue={channel?.name}
        placeholder={CHANNEL_LABELS[kind]}
      />
      {fields}
    </FormDialog>
  );
}
