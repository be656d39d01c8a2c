import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import type { AgentDefinition } from "@/core/agents";
import { useTRPC } from "@/lib/trpc";

interface AssignLoginProps {
  agent: AgentDefinition;
  workerId: string;
  workerName: string;
  onClose: () => void;
}

export function AssignLoginDialog({ agent, workerId, workerName, onClose }: AssignLoginProps) {
  const trpc = useTRPC();
  const people = useQuery(trpc.people.list.queryOptions()).data?.people.filter(({ isActive }) => isActive) ?? [];
  const [userId, setUserId] = useState<string | null>(null);
  const save = useMutation(
    trpc.credential.assignLogin.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`The ${agent.label} login on ${workerName}`}
      description="It becomes a credential of that person’s, private until they share it. Iterations that use it run on that worker."
      submitLabel="Assign"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) =>
        save.mutate({ name: field("name"), agent: agent.name, workerId, userId: userId ?? undefined })
      }
      onClose={onClose}
    >
      <Field label="Belongs to">
        {(id) => (
          <Choice
            id={id}
            noneLabel="Me"
            options={people.map((person) => [person.id, person.name])}
            value={userId}
            onChange={setUserId}
          />
        )}
      </Field>
      <TextField label="Name" name="name" required defaultValue={`${agent.name} on ${workerName}`.slice(0, 60)} />
    </FormDialog>
  );
}
