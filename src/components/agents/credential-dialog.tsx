import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { agentLabel } from "@/components/common/agent-picker";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { AGENTS } from "@/core/agents";
import type { SecretKind } from "@/core/agents/credentials";
import { CREDENTIAL_KIND_LABELS, providersFor } from "@/core/profiles/profile";
import { type RouterOutputs, useTRPCClient } from "@/lib/trpc";
import { ShareSwitch } from "./owned-row";

export type ListedCredential = RouterOutputs["credential"]["list"][number];

const SIGNED_AGENTS = AGENTS.filter(({ credentials }) => credentials.length > 0);

/** The secrets that an agent takes, each under a name for a list. */
function offersOf(agent: string): { label: string; kind: SecretKind; provider: string | null }[] {
  return (["api_key", "subscription"] as const).flatMap((kind) =>
    providersFor(agent, kind).map((provider) => {
      const label = `${CREDENTIAL_KIND_LABELS[kind]}${provider ? ` of ${provider}` : ""}`;
      return { label, kind, provider };
    }),
  );
}

function adviceFor(agent: string, kind: string): ReactNode {
  if (kind !== "subscription") return "Billed by the token, and counted against budgets.";
  const how =
    agent === "claude" ? (
      <>
        Run <code>claude setup-token</code> for a long-lived one.
      </>
    ) : (
      "Use a long-lived one: it is not renewed."
    );
  return <>{how} Its use is shown, but counts against no dollar limit.</>;
}

interface CredentialDialogProps {
  existing?: ListedCredential;
  /** For a new one. */
  agent?: string;
  onClose: () => void;
}

export function CredentialDialog({ existing, onClose, ...given }: CredentialDialogProps) {
  const api = useTRPCClient().credential;
  const [agent, setAgent] = useState(existing?.agent ?? given.agent ?? SIGNED_AGENTS[0]?.name ?? "");
  const [chosen, setChosen] = useState<string | null>(null);
  const [isShared, setShared] = useState(existing?.isShared ?? false);
  const offers = offersOf(agent);
  const offer = offers.find(({ label }) => label === chosen) ?? offers[0];
  const hasSecret = existing?.kind !== "worker_login";
  const save = useMutation({
    meta: { inlineError: true },
    onSuccess: onClose,
    async mutationFn(field: (name: string) => string) {
      const [name, value, baseUrl] = [field("name"), field("value"), field("baseUrl").trim() || null];
      if (existing)
        await api.edit.mutate({
          id: existing.id,
          name,
          isShared,
          ...(hasSecret && { baseUrl, value: value || undefined }),
        });
      else if (offer)
        await api.add.mutate({ name, agent, kind: offer.kind, provider: offer.provider, value, baseUrl, isShared });
    },
  });
  return (
    <FormDialog
      title={existing ? `Change ${existing.name}` : "Add a credential"}
      description={
        hasSecret ? "It is encrypted, never shown again, and given only to agents." : "The login stays on its worker."
      }
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TextField label="Name" name="name" required placeholder="Work key" defaultValue={existing?.name} />
      {!existing && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Agent">
            {(id) => (
              <Choice
                id={id}
                options={SIGNED_AGENTS.map(({ name }) => [name, agentLabel(name)])}
                value={agent}
                onChange={(name) => name && setAgent(name)}
              />
            )}
          </Field>
          <Field label="Kind">
            {(id) => (
              <Choice
                id={id}
                options={offers.map(({ label }) => [label, label])}
                value={offer?.label ?? null}
                onChange={setChosen}
              />
            )}
          </Field>
        </div>
      )}
      {hasSecret && (
        <>
          <TextField
            label="Key or token"
            hint={adviceFor(agent, existing?.kind ?? offer?.kind ?? "")}
            name="value"
            type="password"
            autoComplete="off"
            required={!existing}
            placeholder={existing && "Unchanged"}
          />
          <TextField
            label="Address"
            hint="For a gateway. The key is sent only here, whatever a run’s variables say."
            name="baseUrl"
            type="url"
            placeholder="The provider’s own"
            defaultValue={existing?.baseUrl ?? ""}
          />
        </>
      )}
      <ShareSwitch on={isShared} onChange={setShared} effect="Anyone’s runs may bill it" />
    </FormDialog>
  );
}
