import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleCheck, KeyRound } from "lucide-react";
import { useState } from "react";
import { useInstalledAgents } from "@/components/common/agent-picker";
import { Choice } from "@/components/common/choice";
import { Field } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { IfMay } from "@/components/common/if-may";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { type AgentDefinition, findAgent } from "@/core/agents";
import { useTRPC } from "@/lib/trpc";

function KeyDialog({ projectId, agent, onClose }: { projectId: string; agent: AgentDefinition; onClose: () => void }) {
  const [name, setName] = useState(agent.credentialVariables[0] ?? "");
  const save = useMutation(useTRPC().variable.set.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  return (
    <FormDialog
      title={`Sign ${agent.label} in`}
      description="It is stored as a secret of this project: encrypted, never shown again, and given only to agents."
      submitLabel="Save key"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) => save.mutate({ projectId, name, value: field("key").trim(), isSecret: true })}
      onClose={onClose}
    >
      <Field label="Key or token">
        {(id) => <Input id={id} name="key" type="password" autoComplete="off" required />}
      </Field>
      <Field label="Variable" hint="Under which the agent gets it. A subscription’s token has another than an API key.">
        {(id) => (
          <Choice
            id={id}
            options={agent.credentialVariables.map((variable) => [variable, variable])}
            value={name}
            onChange={(chosen) => chosen && setName(chosen)}
          />
        )}
      </Field>
    </FormDialog>
  );
}

/** How the agent will sign in, or a way to let it. Nothing for an agent that needs no login. */
export function AgentSignIn({ projectId, agentName }: { projectId: string; agentName: string }) {
  const agent = findAgent(agentName);
  const variables = useQuery(useTRPC().variable.list.queryOptions({ projectId })).data;
  const sharesLogin = useInstalledAgents()?.some(({ name, sharesLogin }) => name === agentName && sharesLogin);
  const [adding, setAdding] = useState(false);
  if (!agent?.credentialVariables.length || !variables) return null;

  const credential = variables.find(({ name }) =>
    [...agent.credentialVariables, ...agent.providerVariables].includes(name),
  );
  if (credential || sharesLogin) {
    return (
      <p className="flex items-center gap-2 px-4 py-3 text-muted-foreground">
        <CircleCheck className="size-4 shrink-0 text-status-success" />
        Signs in with {credential ? `the project’s ${credential.name}` : "the login that a worker shares"}.
      </p>
    );
  }
  return (
    <div className="flex flex-wrap items-center gap-3 rounded-b-lg bg-vivid-attention/10 px-4 py-3">
      <div className="flex-1 basis-56">
        <p className="font-medium">{agent.label} is not signed in</p>
        <p className="text-xs">
          Add an API key or a subscription token, or run <code>ralph-fleet agent share-login {agent.name}</code> on the
          worker to use the login there.
        </p>
      </div>
      <IfMay permission="project:configure">
        <Button variant="outline" onClick={() => setAdding(true)}>
          <KeyRound />
          Add a key
        </Button>
      </IfMay>
      {adding && <KeyDialog projectId={projectId} agent={agent} onClose={() => setAdding(false)} />}
    </div>
  );
}
