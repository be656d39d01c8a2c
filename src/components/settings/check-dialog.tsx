import { useState } from "react";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Label } from "@/components/ui/label";
import { Switch } from "@/components/ui/switch";
import { Textarea } from "@/components/ui/textarea";
import type { Check } from "@/core/checks";
import { settingsLayerSchema } from "@/core/settings";
import { splitList } from "@/lib/form";
import { DURATION } from "./formats";

interface CheckDialogProps {
  checks: Check[];
  /** Past the end: a new check. */
  index: number;
  onChange: (checks: Check[]) => void;
  onClose: () => void;
}

export const CODE = { className: "min-h-14 font-mono text-xs", autoCapitalize: "off", spellCheck: false };

export function CheckDialog({ checks, index, onChange, onClose }: CheckDialogProps) {
  const check = checks[index];
  const [error, setError] = useState<{ message: string } | null>(null);

  function apply(field: (name: string) => string) {
    const text = (name: string) => field(name).trim() || undefined;
    const globs = (name: string) => (text(name) ? splitList(field(name), "\n") : undefined);
    const timeoutMs = DURATION.read(field("timeout"));
    if (text("timeout") && !timeoutMs) return setError({ message: `Timeout: ${DURATION.advice}` });
    const edited = {
      command: field("command"),
      name: text("name"),
      folder: text("folder"),
      timeoutMs,
      paths: globs("paths"),
      keep: globs("keep"),
      advisory: text("advisory") ? true : undefined,
    };
    const parsed = settingsLayerSchema.shape.checks.safeParse(checks.toSpliced(index, 1, edited));
    const [issue] = parsed.error?.issues ?? [];
    if (issue) return setError({ message: [issue.path[1], issue.message].filter(Boolean).join(": ") });
    onChange(parsed.data ?? []);
    onClose();
  }

  return (
    <FormDialog
      title={check ? "Edit the check" : "Add a check"}
      description="It runs in the sandbox, on a clean checkout of the commit that would land."
      submitLabel="Apply"
      error={error}
      onSubmit={apply}
      onClose={onClose}
    >
      <Field label="Command">
        {(id) => (
          <Textarea id={id} name="command" required placeholder="npm test" defaultValue={check?.command} {...CODE} />
        )}
      </Field>
      <div className="grid grid-cols-3 gap-3">
        <TextField label="Name" name="name" placeholder="Optional" defaultValue={check?.name} />
        <TextField
          label="Folder"
          name="folder"
          placeholder="The root"
          autoCapitalize="off"
          defaultValue={check?.folder}
        />
        <TextField
          label="Timeout"
          name="timeout"
          placeholder="Default"
          defaultValue={check?.timeoutMs && DURATION.write(check.timeoutMs)}
        />
      </div>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Only for changes to" hint="One glob a line. Empty: always.">
          {(id) => (
            <Textarea id={id} name="paths" placeholder="web/**" defaultValue={check?.paths?.join("\n")} {...CODE} />
          )}
        </Field>
        <Field label="Keep as evidence" hint="Traces or screenshots, by glob.">
          {(id) => (
            <Textarea
              id={id}
              name="keep"
              placeholder="test-results/**"
              defaultValue={check?.keep?.join("\n")}
              {...CODE}
            />
          )}
        </Field>
      </div>
      <Label>
        <Switch name="advisory" defaultChecked={check?.advisory} />
        Advisory<span className="font-normal text-muted-foreground">Shown, but never blocks a landing</span>
      </Label>
    </FormDialog>
  );
}
