import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { FormError, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { IfMay } from "@/components/common/if-may";
import { Button } from "@/components/ui/button";
import { useTRPC } from "@/lib/trpc";

/** A row of the forge's card. */
export function StartLabel({ projectId }: { projectId: string }) {
  const { tracker } = useTRPC();
  const { data: rule, error } = useQuery(tracker.startLabel.queryOptions({ projectId }));
  const [editing, setEditing] = useState(false);
  const close = () => setEditing(false);
  const saving = useMutation(tracker.setStartLabel.mutationOptions({ meta: { inlineError: true }, onSuccess: close }));
  return (
    <div className="grid grid-cols-1 gap-2 px-4 py-3">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <h3 className="font-medium">Start by label</h3>
          <p className="wrap-anywhere text-muted-foreground text-xs">
            {rule
              ? `An issue that gets the label “${rule.label}” from someone with write access becomes a run of ${rule.startsAs}.`
              : "No label starts runs."}
          </p>
        </div>
        <IfMay permission="project:configure">
          <Button variant="outline" size="sm" onClick={() => setEditing(true)}>
            Set the label
          </Button>
        </IfMay>
      </div>
      <FormError error={error ?? (rule?.trouble ? { message: rule.trouble } : null)} />
      {editing && (
        <FormDialog
          title="Start by label"
          description="Each issue that gets this label from now on starts a run, with your agent's sign-in and the project's limits."
          submitLabel="Save"
          busy={saving.isPending}
          error={saving.error}
          onSubmit={(field) => saving.mutate({ projectId, label: field("label").trim() || null })}
          onClose={close}
        >
          <TextField
            label="Label"
            hint="Leave it empty to turn this off."
            name="label"
            autoCapitalize="off"
            spellCheck={false}
            defaultValue={rule?.label}
          />
        </FormDialog>
      )}
    </div>
  );
}
