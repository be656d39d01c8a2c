import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Textarea } from "@/components/ui/textarea";
import { splitList } from "@/lib/form";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { describeCron } from "./describe-schedule";

export type Trigger = RouterOutputs["trigger"]["list"][number];
type Request = Trigger["request"];
type Read = (name: string) => string;

const KINDS = Object.entries({ schedule: "On a schedule", webhook: "By signed webhook" });

/** What the form has no fields for, having come from the command line or the API, is "kept" as it is. */
function sourceOf({ prds: [prd, other], workflow }: Request): string {
  if (!prd) return `workflow:${workflow?.name}`;
  if (other || workflow || "tracker" in prd) return "kept";
  return "prdId" in prd ? `prd:${prd.prdId}` : "path";
}

function requestOf(source: string, field: Read, before?: Request): Request {
  const limit = (name: string) => (field(name) ? Number(field(name)) : undefined);
  const settings = { maxIterations: limit("iterations"), maxCostUsd: limit("cost") };
  const id = source.slice(source.indexOf(":") + 1);
  if (source === "kept" && before) return { ...before, settings };
  if (source === "path") return { prds: [{ path: field("path").trim() }], settings };
  if (source === "issues")
    return { prds: [{ tracker: { kind: "issues", labels: splitList(field("labels"), ","), numbers: [] } }], settings };
  if (source.startsWith("prd:")) return { prds: [{ prdId: id }], settings };
  return { prds: [], workflow: { name: id, request: field("request") || undefined }, settings };
}

function ScheduleFields({ schedule }: Partial<Pick<Trigger, "schedule">>) {
  const [cron, setCron] = useState(schedule?.cron ?? "0 2 * * 1-5");
  const zone = schedule?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <TextField
        label="Cron"
        hint={describeCron(cron) ?? "Minute, hour, day, month and weekday"}
        name="cron"
        required
        className="font-mono"
        value={cron}
        onChange={(event) => setCron(event.target.value)}
      />
      <TextField label="Time zone" name="zone" required defaultValue={zone} />
    </div>
  );
}

interface TriggerDialogProps {
  projectId: string;
  /** Null adds one. */
  trigger: Trigger | null;
  onSecret(secret: string | null): void;
  onClose(): void;
}

export function TriggerDialog({ projectId, trigger, onSecret, onClose }: TriggerDialogProps) {
  const trpc = useTRPC();
  const prds = useQuery(trpc.prd.list.queryOptions({ projectId })).data ?? [];
  const workflows = useQuery(trpc.workflow.list.queryOptions({ projectId })).data ?? [];
  const before = trigger?.request;
  const [kind, setKind] = useState<string | null>(trigger?.url ? "webhook" : "schedule");
  const [source, setSource] = useState(before ? sourceOf(before) : "path");
  const save = useMutation(
    trpc.trigger.save.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ secret }) {
        onSecret(secret);
        onClose();
      },
    }),
  );
  const sources: (readonly [string, string])[] = [
    ...(before && sourceOf(before) === "kept" ? [["kept", "The same as before"] as const] : []),
    ["path", "A PRD in the repository"],
    ["issues", "The forge’s issues with a label"],
    ...prds.map(({ prdId, name }) => [`prd:${prdId}`, `PRD: ${name}`] as const),
    ...workflows.map(({ id }) => [`workflow:${id}`, `Workflow: ${id}`] as const),
  ];
  const path = before?.prds.find((prd) => "path" in prd)?.path ?? "prd.json";
  return (
    <FormDialog
      title={trigger ? `Change ${trigger.name}` : "Add a trigger"}
      description="Its runs start as you, with your credentials and the rights that you have at the time."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) => {
        const schedule = kind === "schedule" ? { cron: field("cron"), timeZone: field("zone") } : null;
        save.mutate({
          projectId,
          id: trigger?.id,
          name: field("name"),
          schedule,
          request: requestOf(source, field, before),
        });
      }}
      onClose={onClose}
    >
      <TextField label="Name" name="name" required maxLength={60} defaultValue={trigger?.name} />
      <Field label="Starts">{(id) => <Choice id={id} options={KINDS} value={kind} onChange={setKind} />}</Field>
      {kind === "schedule" && <ScheduleFields schedule={trigger?.schedule} />}
      <Field label="Runs">
        {(id) => <Choice id={id} options={sources} value={source} onChange={(chosen) => setSource(chosen ?? source)} />}
      </Field>
      {source === "path" && (
        <TextField
          label="Path"
          hint="It is read from the base branch each time."
          name="path"
          required
          defaultValue={path}
        />
      )}
      {source === "issues" && <TextField label="Labels" name="labels" required />}
      {source.startsWith("workflow:") && (
        <Field label="Request" hint={kind === "webhook" && "The “request” in a call’s JSON is added to it."}>
          {(id) => <Textarea id={id} name="request" rows={3} defaultValue={before?.workflow?.request} />}
        </Field>
      )}
      <div className="grid grid-cols-2 gap-3">
        <TextField
          label="Iteration limit"
          name="iterations"
          type="number"
          placeholder="As in Settings"
          defaultValue={before?.settings.maxIterations ?? ""}
        />
        <TextField
          label="Cost limit ($)"
          name="cost"
          type="number"
          step="any"
          placeholder="As in Settings"
          defaultValue={before?.settings.maxCostUsd ?? ""}
        />
      </div>
    </FormDialog>
  );
}
