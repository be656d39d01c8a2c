import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, Lock, Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmDelete } from "@/components/common/confirm-dialog";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { IfMay } from "@/components/common/if-may";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Label } from "@/components/ui/label";
import { Switch } from "@/components/ui/switch";
import { Textarea } from "@/components/ui/textarea";
import { isModelCredential } from "@/core/agents";
import { looksSecret } from "@/core/secrets/looks-secret";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

type Variable = RouterOutputs["variable"]["list"][number];

interface VariableDialogProps {
  projectId: string;
  existing?: Variable;
  taken: string[];
  onClose: () => void;
}

function VariableDialog({ projectId, existing, taken, onClose }: VariableDialogProps) {
  const [name, setName] = useState(existing?.name ?? "");
  const [value, setValue] = useState(existing?.value ?? "");
  const [chosenSecret, setChosenSecret] = useState(existing?.isSecret);
  const isSecret = isModelCredential(name) || (chosenSecret ?? looksSecret(name, value));
  const save = useMutation(useTRPC().variable.set.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  return (
    <FormDialog
      title={existing ? `Change ${name}` : "Add a variable"}
      description="Runs that start from now on get it."
      submitLabel={!existing && taken.includes(name) ? "Replace" : "Save"}
      busy={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate({ projectId, name, value, isSecret })}
      onClose={onClose}
    >
      {!existing && (
        <TextField
          label="Name"
          required
          className="font-mono"
          autoCapitalize="characters"
          spellCheck={false}
          value={name}
          onChange={({ target }) => setName(target.value.trim())}
        />
      )}
      <Field label="Value" hint={existing?.isSecret && "The stored value is never shown. What you enter replaces it."}>
        {(id) => (
          <Textarea
            id={id}
            required={isSecret}
            className="font-mono"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            value={value}
            onChange={({ target }) => setValue(target.value)}
          />
        )}
      </Field>
      <Label>
        <Switch checked={isSecret} disabled={isModelCredential(name)} onCheckedChange={setChosenSecret} />
        Secret<span className="font-normal text-muted-foreground">Write-only, and redacted from output</span>
      </Label>
    </FormDialog>
  );
}

export function Variables({ projectId }: { projectId: string }) {
  const trpc = useTRPC();
  const list = useQuery(trpc.variable.list.queryOptions({ projectId }));
  const remove = useMutation(trpc.variable.remove.mutationOptions());
  const [editing, setEditing] = useState<{ existing?: Variable } | null>(null);
  return (
    <Section
      title="Variables and secrets"
      description="Agents and checks inherit nothing from the server’s environment. All values are encrypted at rest."
      actions={
        <IfMay permission="project:configure">
          <Button variant="outline" onClick={() => setEditing({})}>
            <Plus />
            Add variable
          </Button>
        </IfMay>
      }
    >
      <Card className="divide-y">
        <QueryBoundary query={list}>
          {(variables) =>
            variables.length === 0 ? (
              <EmptyState
                icon={KeyRound}
                title="No variables"
                description="Add whatever your checks need. An agent’s key goes on the Agents page."
              />
            ) : (
              variables.map((variable) => (
                <div key={variable.name} className="flex items-center gap-1 py-2 pr-2 pl-4">
                  <div className="grid min-w-0 flex-1 grid-cols-1 gap-x-4 gap-y-1 font-mono text-xs md:grid-cols-2">
                    <span className="truncate font-medium">{variable.name}</span>
                    {variable.isSecret ? (
                      <span className="flex items-center gap-1.5 font-sans text-muted-foreground">
                        <Lock className="size-3" />
                        Secret
                      </span>
                    ) : (
                      <span className="truncate text-muted-foreground">{variable.value}</span>
                    )}
                  </div>
                  <RelativeTime
                    at={variable.updatedAt}
                    className="w-24 px-2 text-right text-muted-foreground text-xs max-md:hidden"
                  />
                  <IfMay permission="project:configure">
                    <EditButton what={variable.name} onClick={() => setEditing({ existing: variable })} />
                    <ConfirmDelete
                      what={variable.name}
                      description="Its value cannot be restored. Runs that have already started keep their copy."
                      onConfirm={() => remove.mutate({ projectId, name: variable.name })}
                    />
                  </IfMay>
                </div>
              ))
            )
          }
        </QueryBoundary>
      </Card>
      {editing && (
        <VariableDialog
          projectId={projectId}
          existing={editing.existing}
          taken={list.data?.map(({ name }) => name) ?? []}
          onClose={() => setEditing(null)}
        />
      )}
    </Section>
  );
}
