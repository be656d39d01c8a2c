import { useState } from "react";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Textarea } from "@/components/ui/textarea";
import { DEFAULT_READY_TIMEOUT_MS, type Service, servicesSchema } from "@/core/project/services";
import { splitList } from "@/lib/form";
import { CODE } from "./check-dialog";
import { DURATION } from "./formats";

interface ServiceDialogProps {
  services: Service[];
  /** Past the end: a new service. */
  index: number;
  initial?: Service;
  onChange: (services: Service[]) => void;
  onClose: () => void;
}

export function ServiceDialog({ services, index, initial, onChange, onClose }: ServiceDialogProps) {
  const [error, setError] = useState<{ message: string } | null>(null);

  function apply(field: (name: string) => string) {
    const readyTimeoutMs = DURATION.read(field("timeout"));
    if (field("timeout").trim() && !readyTimeoutMs)
      return setError({ message: `Time to get ready: ${DURATION.advice}` });
    const lines = splitList(field("variables"), "\n");
    const odd = lines.find((line) => !/^[A-Za-z_]\w*=/.test(line));
    if (odd) return setError({ message: `Variables: write NAME=value, not "${odd}"` });
    const edited = {
      name: field("name").trim(),
      command: field("command").replaceAll("\r", ""),
      ready: field("ready").trim() || undefined,
      readyTimeoutMs,
      variables: Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2))),
    };
    const parsed = servicesSchema.safeParse(services.toSpliced(index, 1, edited));
    const [issue] = parsed.error?.issues ?? [];
    if (issue) return setError({ message: [issue.path[1], issue.message].filter(Boolean).join(": ") });
    onChange(parsed.data ?? []);
    onClose();
  }

  const variables = Object.entries(initial?.variables ?? {}).map((pair) => pair.join("="));
  return (
    <FormDialog
      title={index < services.length ? "Edit the service" : "Add a service"}
      description="Each agent and each check gets a fresh one, inside its own sandbox."
      submitLabel="Apply"
      error={error}
      onSubmit={apply}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <TextField label="Name" name="name" required autoCapitalize="off" defaultValue={initial?.name} />
        <TextField
          label="Time to get ready"
          name="timeout"
          placeholder={DURATION.write(DEFAULT_READY_TIMEOUT_MS)}
          defaultValue={initial?.readyTimeoutMs && DURATION.write(initial.readyTimeoutMs)}
        />
      </div>
      <Field label="Command" hint="Keep its data in /tmp. What it writes in the workspace counts as the agent’s work.">
        {(id) => <Textarea id={id} name="command" required rows={6} defaultValue={initial?.command} {...CODE} />}
      </Field>
      <Field label="Readiness probe" hint="A command that exits 0 once the service can be used.">
        {(id) => <Textarea id={id} name="ready" defaultValue={initial?.ready} {...CODE} />}
      </Field>
      <Field label="Variables" hint="NAME=value, one a line. Agents and checks get them. They are not secret.">
        {(id) => <Textarea id={id} name="variables" defaultValue={variables.join("\n")} {...CODE} />}
      </Field>
    </FormDialog>
  );
}
