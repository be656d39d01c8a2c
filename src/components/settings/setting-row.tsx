import { RotateCcw } from "lucide-react";
import { useId, useState } from "react";
import { ProfilePicker } from "@/components/agents/profile-picker";
import { AgentPicker } from "@/components/common/agent-picker";
import { Choice } from "@/components/common/choice";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Label } from "@/components/ui/label";
import { Switch } from "@/components/ui/switch";
import type { SettingName, SettingSource, SettingSources, Settings, SettingsLayer } from "@/core/settings";
import { useMay } from "@/lib/use-may";
import { cn } from "@/lib/utils";
import { ChecksEditor } from "./checks-editor";
import { FIELDS } from "./fields";
import { ServicesEditor } from "./services-editor";
import { TextControl } from "./text-control";

/** One layer under edit, and what results from it and those beneath. */
export interface SettingsDraft {
  layer: SettingsLayer;
  settings: Settings;
  sources: SettingSources;
  /** Undefined goes back to the inherited value. */
  change(name: SettingName, value: unknown): void;
  /** What the person may not change is shown all the same. */
  mayChange(name: SettingName): boolean;
}

const SOURCE_LABELS: Record<SettingSource, string> = {
  default: "Default",
  repository: "Repository",
  server: "Server",
  person: "Yours",
  project: "Project",
  environment: "Environment",
  run: "This run",
};

function SandboxSwitch({ id, on, onChange }: { id: string; on: boolean; onChange: (on: boolean) => void }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Switch id={id} checked={on} onCheckedChange={() => (on ? setAsking(true) : onChange(true))} />
      <ConfirmDialog
        open={asking}
        onOpenChange={setAsking}
        title="Turn the sandbox off?"
        description="Agents and checks could then read and change everything that the worker’s user can, keys included."
        confirmLabel="Turn off"
        onConfirm={() => onChange(false)}
      />
    </>
  );
}

function Control({
  id,
  name,
  draft: { settings, sources, change },
}: {
  id: string;
  name: SettingName;
  draft: SettingsDraft;
}) {
  const { control, unset } = FIELDS[name];
  const value = settings[name];
  const onChange = (next: unknown) => change(name, next);
  if (name === "sandbox") return <SandboxSwitch id={id} on={settings.sandbox} onChange={onChange} />;
  if (control === "checks") return <ChecksEditor checks={settings.checks} onChange={onChange} />;
  if (control === "services") return <ServicesEditor services={settings.services} onChange={onChange} />;
  if (control === "switch") return <Switch id={id} checked={value === true} onCheckedChange={onChange} />;
  const word = typeof value === "string" ? value : null;
  if (control === "agent") return <AgentPicker id={id} value={word} automaticLabel={unset} onChange={onChange} />;
  if (control === "profile") return <ProfilePicker id={id} value={word} noneLabel={unset} onChange={onChange} />;
  if (Array.isArray(control)) return <Choice id={id} options={control} value={word} onChange={onChange} />;
  const placeholder = name === "setup" && sources.setup === "default" ? "Proposed from the repository" : unset;
  return (
    <TextControl id={id} name={name} format={control} placeholder={placeholder} value={value} onChange={onChange} />
  );
}

export function SettingRow({ name, draft }: { name: SettingName; draft: SettingsDraft }) {
  const id = useId();
  // A reset also clears whatever invalid text the control holds.
  const [resets, setResets] = useState(0);
  const { label, help, control } = FIELDS[name];
  const isOwn = draft.layer[name] !== undefined;
  const maySandbox = useMay("sandbox:disable");
  const mayChange = draft.mayChange(name) && (name !== "sandbox" || maySandbox);
  function reset() {
    draft.change(name, undefined);
    setResets(resets + 1);
  }
  return (
    <fieldset data-setting={name} disabled={!mayChange} className="@container min-w-0 px-4 py-3">
      <div
        className={cn(
          "grid grid-cols-1 items-center gap-x-6 gap-y-2",
          control === "switch"
            ? "grid-cols-[1fr_auto]"
            : control !== "checks" && control !== "services" && "@lg:grid-cols-[1fr_14rem] @3xl:grid-cols-[1fr_18rem]",
        )}
      >
        <div>
          <div className="flex h-6 items-center gap-2">
            <Label htmlFor={id}>{label}</Label>
            {draft.sources[name] !== "default" && (
              <Badge
                variant={isOwn ? "secondary" : "outline"}
                title="Where this value comes from"
                className={cn(isOwn ? "text-foreground" : "font-normal")}
              >
                {SOURCE_LABELS[draft.sources[name]]}
              </Badge>
            )}
            {isOwn && mayChange && (
              <Button
                variant="ghost"
                size="icon-sm"
                className="-ml-1.5"
                aria-label={`Reset ${label}`}
                title="Use the inherited value"
                onClick={reset}
              >
                <RotateCcw className="size-3" />
              </Button>
            )}
          </div>
          <p className="text-muted-foreground text-xs">{help}</p>
        </div>
        <div className={cn("min-w-0", !mayChange && "pointer-events-none")}>
          <Control key={resets} id={id} name={name} draft={draft} />
        </div>
      </div>
    </fieldset>
  );
}
