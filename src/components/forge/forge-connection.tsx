import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { CopyButton } from "@/components/common/copy";
import { IfMay } from "@/components/common/if-may";
import { Notice, Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { StartLabel } from "@/components/tracker/start-label";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FORGE_LABELS, WEBHOOK_EVENTS } from "@/core/forge/address";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { ConnectDialog } from "./connect-dialog";

type Connection = NonNullable<RouterOutputs["forge"]["get"]["connection"]>;

export function ForgeConnection({ projectId }: { projectId: string }) {
  const { forge } = useTRPC();
  const query = useQuery(forge.get.queryOptions({ projectId }));
  const disconnect = useMutation(forge.disconnect.mutationOptions());
  const [editing, setEditing] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);
  return (
    <Section
      title="Forge"
      description="Where pull requests are opened and issues are read. Workers and agents never see its token."
    >
      <QueryBoundary query={query}>
        {({ connection, guess }) => (
          <Card className="divide-y">
            <div className="flex flex-wrap items-center gap-2 px-4 py-3">
              {connection ? <Repository connection={connection} /> : <p className="flex-1">Not connected.</p>}
              <IfMay permission="project:configure">
                <Button variant="outline" size="sm" onClick={() => setEditing(true)}>
                  {connection ? "Change" : "Connect"}
                </Button>
                {connection && (
                  <ConfirmDialog
                    trigger={
                      <Button variant="outline" size="sm">
                        Disconnect
                      </Button>
                    }
                    title="Disconnect the forge?"
                    description="Its token is deleted. Open pull requests stay as they are, and are no longer kept current."
                    confirmLabel="Disconnect"
                    onConfirm={() => disconnect.mutate({ projectId })}
                  />
                )}
              </IfMay>
            </div>
            {connection && (
              <Webhook projectId={projectId} connection={connection} secret={secret} onSecret={setSecret} />
            )}
            {connection && <StartLabel projectId={projectId} />}
            {editing && (
              <ConnectDialog
                projectId={projectId}
                known={connection ?? guess}
                onConnected={setSecret}
                onClose={() => setEditing(false)}
              />
            )}
          </Card>
        )}
      </QueryBoundary>
    </Section>
  );
}

function Repository({ connection: { kind, url, repository, login } }: { connection: Connection }) {
  return (
    <div className="wrap-anywhere min-w-0 grow basis-36">
      <a href={`${url}/${repository}`} target="_blank" rel="noreferrer" className="font-medium hover:underline">
        {repository}
      </a>
      <p className="text-muted-foreground text-xs">
        {FORGE_LABELS[kind]} at {new URL(url).host}, as {login}
      </p>
    </div>
  );
}

interface WebhookProps {
  projectId: string;
  connection: Connection;
  secret: string | null;
  onSecret(secret: string): void;
}

function Webhook({ projectId, connection: { kind, webhookUrl, lastWebhookAt }, secret, onSecret }: WebhookProps) {
  const renew = useMutation(
    useTRPC().forge.renewSecret.mutationOptions({ onSuccess: ({ webhookSecret }) => onSecret(webhookSecret) }),
  );
  return (
    <div className="grid grid-cols-1 gap-2 px-4 py-3">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <h3 className="font-medium">Webhook</h3>
          <p className="text-muted-foreground text-xs">
            {lastWebhookAt === null ? (
              `None has arrived, so the forge is polled. For news at once, add one that sends ${WEBHOOK_EVENTS[kind]}.`
            ) : (
              <>
                The last one arrived <RelativeTime at={lastWebhookAt} />.
              </>
            )}
          </p>
        </div>
        <IfMay permission="project:configure">
          <ConfirmDialog
            trigger={
              <Button variant="outline" size="sm">
                New secret
              </Button>
            }
            title="Make a new secret?"
            description="Webhooks are refused until the forge has it."
            confirmLabel="Make it"
            onConfirm={() => renew.mutate({ projectId })}
          />
        </IfMay>
      </div>
      <Value name="address" text={webhookUrl} />
      {secret && <Value name="secret" text={secret} />}
      {secret && <Notice>Copy the secret now. It is not shown again.</Notice>}
    </div>
  );
}

function Value({ name, text }: { name: string; text: string }) {
  return (
    <div className="flex min-w-0 items-center gap-2 rounded-md border bg-sidebar py-0.5 pr-0.5 pl-2.5 text-xs">
      <span className="w-14 shrink-0 text-muted-foreground capitalize">{name}</span>
      <code className="wrap-anywhere min-w-0 flex-1 py-1">{text}</code>
      <CopyButton text={text} label={`Copy the ${name}`} />
    </div>
  );
}
