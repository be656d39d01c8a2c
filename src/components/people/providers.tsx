import { useMutation, useQuery } from "@tanstack/react-query";
import { Fingerprint, Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmDelete } from "@/components/common/confirm-dialog";
import { ItemRow } from "@/components/common/item-row";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { listSome } from "@/core/text";
import { useTRPC } from "@/lib/trpc";
import { type Provider, ProviderDialog } from "./provider-dialog";

function describe({ issuer, allowedDomains, allowedGroups }: Provider): string {
  const allowed = listSome([...allowedDomains.map((domain) => `@${domain}`), ...allowedGroups]);
  return `${issuer} · ${allowed ? `Creates accounts for ${allowed}` : "Invited people only"}`;
}

export function Providers() {
  const trpc = useTRPC();
  const list = useQuery(trpc.sso.list.queryOptions());
  const remove = useMutation(trpc.sso.remove.mutationOptions());
  const [editing, setEditing] = useState<{ existing?: Provider } | null>(null);
  return (
    <Section
      title="Providers"
      description="A provider lets in people who have an account or an invitation, and those whom you allow here."
      actions={
        <Button variant="outline" onClick={() => setEditing({})}>
          <Plus />
          Add provider
        </Button>
      }
    >
      <Card className="divide-y">
        <QueryBoundary query={list}>
          {({ providers }) =>
            providers.length === 0 ? (
              <EmptyState
                icon={Fingerprint}
                title="No providers"
                description="Add GitHub, Google or any OpenID Connect provider."
              />
            ) : (
              providers.map((provider) => (
                <ItemRow key={provider.id} title={provider.label} detail={describe(provider)}>
                  <EditButton what={provider.label} onClick={() => setEditing({ existing: provider })} />
                  <ConfirmDelete
                    what={provider.label}
                    description="Browsers that signed in through it are signed out. People without a password then need a reset link."
                    onConfirm={() => remove.mutate({ providerId: provider.id })}
                  />
                </ItemRow>
              ))
            )
          }
        </QueryBoundary>
      </Card>
      {editing && list.data && <ProviderDialog {...list.data} {...editing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
