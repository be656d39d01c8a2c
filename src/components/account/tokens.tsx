import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { ItemRow } from "@/components/common/item-row";
import { Section } from "@/components/common/section";
import { ShownOnce } from "@/components/common/shown-once";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { SCOPES, TokenTermFields, type TokenTerms } from "./token-terms";

function NewToken({ onClose }: { onClose: () => void }) {
  const [terms, setTerms] = useState<TokenTerms>({ scope: "read", days: 90, projectId: null });
  const create = useMutation(useTRPC().token.create.mutationOptions({ meta: { inlineError: true }, gcTime: 0 }));
  if (create.data) {
    const description = "Send it as a bearer token, in RALPH_FLEET_TOKEN, or as git's password.";
    return <ShownOnce title="Your token" description={description} secret={create.data.token} onClose={onClose} />;
  }
  return (
    <FormDialog
      title="New token"
      description="It acts in your name, and never has more access than you do."
      submitLabel="Create token"
      busy={create.isPending}
      error={create.error}
      onSubmit={(field) => create.mutate({ ...terms, name: field("name") })}
      onClose={onClose}
    >
      <TextField label="Name" name="name" placeholder="Nightly build" required />
      <TokenTermFields terms={terms} onChange={setTerms} />
    </FormDialog>
  );
}

function TokenRow({ token }: { token: RouterOutputs["token"]["list"][number] }) {
  const trpc = useTRPC();
  const revoke = useMutation(trpc.token.revoke.mutationOptions());
  const project = useQuery(trpc.project.list.queryOptions()).data?.find(({ id }) => id === token.projectId);
  const hasExpired = token.expiresAt < Date.now();
  return (
    <ItemRow
      title={token.name}
      badges={
        <Badge variant={hasExpired ? "danger" : "secondary"}>
          {hasExpired ? "Expired" : SCOPES[token.scope].label}
        </Badge>
      }
      detail={
        <>
          {token.projectId && `Only ${project?.name ?? "a project that you have left"} · `}
          {hasExpired ? "Expired" : "Expires"} <RelativeTime at={token.expiresAt} /> ·{" "}
          {token.lastUsedAt === null ? (
            "Never used"
          ) : (
            <>
              Used <RelativeTime at={token.lastUsedAt} /> from {token.lastUsedFrom}
            </>
          )}
        </>
      }
    >
      <ConfirmDialog
        trigger={<Button variant="ghost">Revoke</Button>}
        title={`Revoke ${token.name}?`}
        description="Whatever uses it is shut out at once. Runs that it started go on."
        confirmLabel="Revoke"
        onConfirm={() => revoke.mutate({ tokenId: token.id })}
      />
    </ItemRow>
  );
}

export function Tokens() {
  const list = useQuery(useTRPC().token.list.queryOptions());
  const [isAdding, setAdding] = useState(false);
  return (
    <Section
      title="Personal tokens"
      description="For scripts and git. The command line gets its own with ralph-fleet login."
      actions={
        <Button variant="outline" onClick={() => setAdding(true)}>
          <Plus />
          New token
        </Button>
      }
    >
      <Card className="divide-y">
        <QueryBoundary query={list}>
          {(tokens) =>
            tokens.length === 0 ? (
              <EmptyState icon={KeyRound} title="No tokens" />
            ) : (
              tokens.map((token) => <TokenRow key={token.id} token={token} />)
            )
          }
        </QueryBoundary>
      </Card>
      {isAdding && <NewToken onClose={() => setAdding(false)} />}
    </Section>
  );
}
