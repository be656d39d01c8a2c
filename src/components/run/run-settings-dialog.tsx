import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { AgentPicker } from "@/components/common/agent-picker";
import { FormDialog } from "@/components/common/form-dialog";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import type { AdjustableSettings } from "@/core/settings";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";
import { useRun } from "./run-context";
import { NUMBER_FIELDS, type NumberSetting } from "./setting-fields";

const NUMBER_NAMES = Object.keys(NUMBER_FIELDS) as NumberSetting[];
type Edits = Partial<Record<NumberSetting | "agent" | "agentCommand" | "model", string>>;

/** Only what was edited is sent, so that a time shown rounded stays as it was. */
function readEdits({ agent, agentCommand, model, ...numbers }: Edits) {
  const settings: AdjustableSettings = { agent, agentCommand };
  if (model !== undefined) settings.model = model.trim() || null;
  const wrong = new Set<NumberSetting>();
  for (const name of NUMBER_NAMES) {
    const text = numbers[name]?.trim();
    if (text === undefined) continue;
    const value = NUMBER_FIELDS[name].read(text);
    if (value !== null) settings[name] = value;
    else if (name === "maxIterations" && text === "") settings[name] = null;
    else wrong.add(name);
  }
  return { settings, wrong };
}

export function RunSettingsDialog({ part, onClose }: { part: "agent" | "limits"; onClose: () => void }) {
  const { run, settings, settingSources } = useRun();
  const [edits, setEdits] = useState<Edits>({});
  const saving = useMutation(useTRPC().run.adjust.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  const { settings: changes, wrong } = readEdits(edits);
  const agent = edits.agent ?? run.agent;

  const field = (name: keyof Edits, label: string, control: ReactNode, className?: string) => (
    <div key={name} className={cn("grid grid-cols-1 content-start gap-1.5", className)}>
      <div className="flex items-baseline justify-between gap-2">
        <Label htmlFor={name} className="text-xs">
          {label}
        </Label>
        <span className="text-muted-foreground text-xs max-md:hidden">
          {name in edits ? "edited" : settingSources[name]}
        </span>
      </div>
      {control}
    </div>
  );
  const text = (name: keyof Edits, current: string) => ({
    id: name,
    value: edits[name] ?? current,
    onChange: (event: { target: { value: string } }) => setEdits({ ...edits, [name]: event.target.value }),
  });

  const agentFields = [
    field(
      "agent",
      "Agent",
      <AgentPicker id="agent" value={agent} onChange={(name) => name && setEdits({ ...edits, agent: name })} />,
    ),
    field("model", "Model", <Input placeholder="The agent's default" {...text("model", settings.model ?? "")} />),
    agent === "command" &&
      field(
        "agentCommand",
        "Command",
        <Input className="font-mono" {...text("agentCommand", settings.agentCommand ?? "")} />,
        "col-span-2",
      ),
  ];
  const limitFields = NUMBER_NAMES.map((name) => {
    const { label, show, hint } = NUMBER_FIELDS[name];
    const value = settings[name];
    return field(
      name,
      label,
      <>
        <Input placeholder="None" aria-invalid={wrong.has(name)} {...text(name, value === null ? "" : show(value))} />
        {wrong.has(name) && <p className="text-status-danger text-xs">{hint}</p>}
      </>,
    );
  });
  return (
    <FormDialog
      title={part === "agent" ? "Agent and model" : "Limits and pace"}
      description="For this run alone. An iteration that has started goes on as it began."
      submitLabel="Save"
      busy={saving.isPending || wrong.size > 0}
      error={saving.error}
      onSubmit={() => saving.mutate({ run: run.id, settings: changes })}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-x-4 gap-y-3">{part === "agent" ? agentFields : limitFields}</div>
    </FormDialog>
  );
}
