import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { BillLine } from "@/components/agents/bill-line";
import { CredentialDialog } from "@/components/agents/credential-dialog";
import { Button } from "@/components/ui/button";
import { findAgent } from "@/core/agents";
import type { SettingsLayer } from "@/core/settings";
import { useTRPC } from "@/lib/trpc";

/** What the agent will bill, or a way to sign it in. Nothing for an agent that needs no login. */
export function AgentSignIn({ projectId, layer }: { projectId: string; layer: SettingsLayer }) {
  const { profile, ladder, agent: agentName, model } = layer;
  const input = { projectId, settings: { profile, ladder, model, agent: agentName } };
  const current = useQuery(useTRPC().profile.current.queryOptions(input, { placeholderData: keepPreviousData })).data;
  const [adding, setAdding] = useState(false);
  const agent = current && findAgent(current.agent);
  if (!agent?.credentials.length || !current) return null;
  if (current.bill) return <BillLine bill={current.bill} className="px-4 py-3" />;
  return (
    <div className="flex flex-wrap items-center gap-3 rounded-b-lg bg-vivid-attention/10 px-4 py-3">
      <div className="flex-1 basis-56">
        <p className="font-medium">{agent.label} is not signed in</p>
        <p className="text-xs">Add an API key or a subscription token. It stays yours unless you share it.</p>
      </div>
      <Button variant="outline" onClick={() => setAdding(true)}>
        <KeyRound />
        Add a key
      </Button>
      {adding && <CredentialDialog agent={agent.name} onClose={() => setAdding(false)} />}
    </div>
  );
}
