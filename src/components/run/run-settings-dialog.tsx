import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ProfilePicker } from "@/components/agents/profile-picker";
import { AgentPicker } from "@/components/common/agent-picker";
import { Field } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { FIELDS } from "@/components/settings/fields";
import type { TextFormat } from "@/components/settings/formats";
import { Input } from "@/components/ui/input";
import { displacedChoices } from "@/core/profiles/settings";
import type { AdjustableSettings } from "@/core/settings";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { cn } from "@/lib/utils";
import { useRun } from "./run-context";

type Name = keyof AdjustableSettings;

const LIMITS: Name[] = [
  "maxCostUsd",
  "maxStoryCostUsd",
  "maxRuntimeMs",
  "maxIterations",
  "maxStoryIterations",
  "maxFailures",
  "parallel",
  "iterationTimeoutMs",
  "idleTimeoutMs",
  "delayMs",
];

const NULLABLE: Name[] = ["maxIterations", "maxStoryCostUsd", "model", "profile"];

function formatOf(name: Name): TextFormat | null {
  const { control } = FIELDS[name];
  return typeof control === "object" && "read" in control ? control : null;
}

/** Undefined for text that is no value of this setting. */
function read(name: Name, text: string): unknown {
  if (text.trim() === "" && FIELDS[name].unset) return NULLABLE.includes(name) ? null : undefined;
  return name === "agent" || name === "profile" ? text : formatOf(name)?.read(text.trim());
}

export function RunSettingsDialog({ part, onClose }: { part: "agent" | "limits"; onClose: () => void }) {
  const { run, settings, settingSources } = useRun();
  const [edits, setEdits] = useState<Partial<Record<Name, string>>>({});
  const saving = useMutation(useTRPC().run.adjust.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  // Only what was edited is sent, so that a time shown rounded stays as it was.
  const changes = Object.fromEntries(Object.entries(edits).map(([name, text]) => [name, read(name as Name, text)]));
  // Another agent or profile also ends the ladder, and a profile brings its own model.
  const kept = { ...settings, ...displacedChoices(changes) };
  const agent = edits.agent ?? run.agent;
  const mayCommand = useMay("project:configure");
  const profile = edits.profile ?? settings.profile;
  const own: Name[] = profile
    ? ["model"]
    : agent === "command" && mayCommand
      ? ["agent", "model", "agentCommand"]
      : ["agent", "model"];
  const names: Name[] = part === "limits" ? LIMITS : ["profile", ...own, "fallbackProfiles", "ladder"];

  function field(name: Name) {
    const format = formatOf(name);
    const edit = (text: string | null) => setEdits({ ...edits, [name]: text ?? "" });
    const isWrong = name in changes && changes[name] === undefined;
    const source = settingSources[name] === "default" ? "The default" : `From the ${settingSources[name]}`;
    const hint = isWrong ? (
      <span className="text-status-danger">{format?.advice ?? "This cannot be empty"}</span>
    ) : name in edits ? (
      "Edited"
    ) : (
      source
    );
    return (
      <Field key={name} label={FIELDS[name].label} hint={hint} className={cn("gap-1", format?.isCode && "col-span-2")}>
        {(id) =>
          format ? (
            <Input
              id={id}
              inputMode={format.inputMode}
              placeholder={FIELDS[name].unset}
              aria-invalid={isWrong}
              className={cn(format.isCode && "font-mono")}
              value={edits[name] ?? (kept[name] === null ? "" : format.write(kept[name]))}
              onChange={(event) => edit(event.target.value)}
            />
          ) : name === "profile" ? (
            <ProfilePicker id={id} noneLabel="None" value={profile || null} onChange={edit} />
          ) : (
            <AgentPicker id={id} value={agent} onChange={edit} />
          )
        }
      </Field>
    );
  }

  return (
    <FormDialog
      title={part === "agent" ? "Agent and model" : "Limits and pace"}
      description="For this run alone. An iteration that has started goes on as it began."
      submitLabel="Save"
      busy={saving.isPending || names.some((name) => name in changes && changes[name] === undefined)}
      error={saving.error}
      onSubmit={() => saving.mutate({ run: run.id, settings: changes })}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-x-4 gap-y-3">{names.map(field)}</div>
    </FormDialog>
  );
}
