import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, RotateCw } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useTRPC } from "@/lib/trpc";
import { LimitDialog, RotateDialog, type Token } from "./token-dialogs";

function TokenRow({ token }: { token: Token }) {
  const { id, name, projects, connectedWorkers, createdAt, createdByName, previousUntil } = token;
  const revoke = useMutation(useTRPC().workerToken.revoke.mutationOptions());
  const [dialog, setDialog] = useState<"limit" | "rotate" | null>(null);
  const close = () => setDialog(null);
  const reach = projects ? projects.map((project) => project.name).join(", ") || "No project" : "Every project";
  return (
    <div className="flex items-center gap-1 py-2 pr-2 pl-4">
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="font-medium">{name}</p>
        <p className="text-muted-foreground text-xs">
          {reach} · {connectedWorkers} connected · made by {createdByName} <RelativeTime at={createdAt} />
          {previousUntil && (
            <>
              {" · the old secret ends "}
              <RelativeTime at={previousUntil} />
            </>
          )}
        </p>
      </div>
      <EditButton what={`the projects of ${name}`} onClick={() => setDialog("limit")} />
      <Button
        variant="ghost"
        size="icon-sm"
        aria-label={`Rotate ${name}`}
        title="Rotate"
        onClick={() => setDialog("rotate")}
      >
        <RotateCw />
      </Button>
      <ConfirmDialog
        trigger={
          <Button variant="ghost" size="sm" aria-label={`Revoke ${name}`}>
            Revoke
          </Button>
        }
        title={`Revoke ${name}?`}
        description="Its workers are shut out at once, and their stories go on elsewhere from their last snapshots."
        confirmLabel="Revoke"
        onConfirm={() => revoke.mutate({ token: id })}
      />
      {dialog === "limit" && <LimitDialog token={token} onClose={close} />}
      {dialog === "rotate" && <RotateDialog token={token} onClose={close} />}
    </div>
  );
}

export function Tokens() {
  const tokens = useQuery(useTRPC().workerToken.list.queryOptions());
  return (
    <Section title="Worker tokens" description="A worker needs the server’s address and a token, and nothing else.">
      <Card className="divide-y">
        <QueryBoundary query={tokens}>
          {(list) =>
            list.length === 0 ? (
              <EmptyState icon={KeyRound} title="No tokens" description="Add a worker to make the first." />
            ) : (
              list.map((token) => <TokenRow key={token.id} token={token} />)
            )
          }
        </QueryBoundary>
      </Card>
    </Section>
  );
}
