import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { FORGE_KINDS, FORGE_LABELS, type ForgeKind } from "@/core/forge/address";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

const RIGHTS: Record<ForgeKind, string> = {
  github: "It has to write contents, pull requests and issues, and to read commit statuses and Actions.",
  gitlab: "It needs the api scope, and the Developer role.",
  gitea: "It has to write the repository and issues, and to read the user.",
};

interface ConnectDialogProps {
  projectId: string;
  known: RouterOutputs["forge"]["get"]["guess"];
  /** With the webhook's secret, if that is new. */
  onConnected(secret: string | null): void;
  onClose(): void;
}

export function ConnectDialog({ projectId, known, onConnected, onClose }: ConnectDialogProps) {
  const [kind, setKind] = useState(known?.kind ?? "github");
  const connect = useMutation(
    useTRPC().forge.connect.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ webhookSecret }) {
        onConnected(webhookSecret);
        onClose();
      },
    }),
  );
  const plain = { required: true, autoComplete: "off", autoCapitalize: "off", spellCheck: false };
  return (
    <FormDialog
      title="Connect a forge"
      description="It is tried before it is stored. Nothing is pushed until “Open a pull request” is on."
      submitLabel="Connect"
      busy={connect.isPending}
      error={connect.error}
      onSubmit={(field) => {
        const token = field("token").trim() || undefined;
        connect.mutate({ projectId, kind, url: field("url").trim(), repository: field("repository"), token });
      }}
      onClose={onClose}
    >
      <Field label="Kind">
        {(id) => (
          <Choice
            id={id}
            options={FORGE_KINDS.map((each) => [each, FORGE_LABELS[each]])}
            value={kind}
            onChange={(chosen) => setKind(FORGE_KINDS.find((each) => each === chosen) ?? kind)}
          />
        )}
      </Field>
      <TextField label="Address" name="url" defaultValue={known?.url} placeholder="https://github.com" {...plain} />
      <TextField
        label="Repository"
        name="repository"
        defaultValue={known?.repository}
        placeholder="team/shop"
        {...plain}
      />
      <TextField
        label="Access token"
        hint={`${RIGHTS[kind]} Left empty, the project’s token for this address is used.`}
        name="token"
        type="password"
        autoComplete="new-password"
      />
    </FormDialog>
  );
}
