import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { agentLabel } from "@/components/common/agent-picker";
import { Notice, Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime, useClock } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { formatClock } from "@/core/format";
import { CREDENTIAL_KIND_LABELS } from "@/core/profiles/profile";
import { useTRPC } from "@/lib/trpc";
import { CredentialDialog, type ListedCredential } from "./credential-dialog";
import { OwnedRow } from "./owned-row";

function Trouble({ credential: { id, kind, coolDown, refusedAt } }: { credential: ListedCredential }) {
  const retry = useMutation(useTRPC().credential.retry.mutationOptions());
  const isCooling = useClock((now) => now < (coolDown?.until ?? 0));
  if (refusedAt !== null) {
    return (
      <Notice warning>
        Its provider refused it <RelativeTime at={refusedAt} />.{" "}
        {kind === "worker_login" ? "Sign in again on that worker" : "Replace it"}, then resume the runs that asked.
      </Notice>
    );
  }
  if (!coolDown || !isCooling) return null;
  return (
    <Notice warning>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="flex-1 basis-48">
          <span className="font-medium">Waiting until {formatClock(coolDown.until)}.</span> It {coolDown.text}
        </p>
        <Button size="sm" variant="outline" disabled={retry.isPending} onClick={() => retry.mutate({ id })}>
          Retry now
        </Button>
      </div>
    </Notice>
  );
}

export function Credentials() {
  const trpc = useTRPC();
  const list = useQuery(trpc.credential.list.queryOptions());
  const remove = useMutation(trpc.credential.remove.mutationOptions());
  const [editing, setEditing] = useState<{ existing?: ListedCredential } | null>(null);
  const row = (credential: ListedCredential) => {
    const { id, agent, kind, provider, baseUrl } = credential;
    return (
      <OwnedRow
        key={id}
        item={credential}
        consequence="Profiles that name it are deleted too. Other runs go on with the next credential that they may use."
        onEdit={() => setEditing({ existing: credential })}
        onDelete={() => remove.mutate({ id })}
      >
        <p className="wrap-anywhere text-muted-foreground">
          {[agentLabel(agent), provider, CREDENTIAL_KIND_LABELS[kind], baseUrl].filter(Boolean).join(" · ")}
        </p>
        <Trouble credential={credential} />
      </OwnedRow>
    );
  };
  return (
    <Section
      title="Credentials"
      description="What signs an agent in, and so what is billed. Your runs use your own first."
      actions={
        <Button variant="outline" onClick={() => setEditing({})}>
          <Plus />
          Add credential
        </Button>
      }
    >
      <Card>
        <QueryBoundary query={list}>
          {(credentials) =>
            credentials.length === 0 ? (
              <EmptyState
                icon={KeyRound}
                title="No credentials"
                description={
                  <>
                    Add an API key, or a subscription’s long-lived token such as <code>claude setup-token</code> prints.
                  </>
                }
              />
            ) : (
              <ul className="divide-y">{credentials.map(row)}</ul>
            )
          }
        </QueryBoundary>
      </Card>
      {editing && <CredentialDialog existing={editing.existing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
