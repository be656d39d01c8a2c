import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { CopyCommand } from "@/components/common/copy";
import { TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Notice } from "@/components/common/section";
import { ShownOnceDialog } from "@/components/common/shown-once";
import { Checkbox } from "@/components/ui/checkbox";
import { Label } from "@/components/ui/label";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

export type Token = RouterOutputs["workerToken"]["list"][number];
type Closable = { onClose: () => void };
const INLINE = { meta: { inlineError: true } };

function ProjectChoice({ chosen, onChange }: { chosen: string[]; onChange: (ids: string[]) => void }) {
  const projects = useQuery(useTRPC().project.list.queryOptions()).data ?? [];
  if (projects.length === 0) return null;
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">Only these projects</legend>
      <p className="text-muted-foreground text-xs">With none chosen, its workers take the jobs of every project.</p>
      <div className="mt-1 max-h-48 overflow-y-auto">
        {projects.map(({ id, name }) => (
          <Label key={id} className="py-1.5 font-normal">
            <Checkbox
              checked={chosen.includes(id)}
              onCheckedChange={(isOn) => onChange(isOn ? [...chosen, id] : chosen.filter((other) => other !== id))}
            />
            <span className="truncate">{name}</span>
          </Label>
        ))}
      </div>
    </fieldset>
  );
}

function CommandDialog({ command, notice, onClose }: RouterOutputs["workerToken"]["create"] & Closable) {
  return (
    <ShownOnceDialog
      title="Run this on the other machine"
      description="It needs ralph-fleet and an agent. The token is not shown again."
      onClose={onClose}
    >
      <CopyCommand command={command} />
      {notice && <Notice warning>{notice}</Notice>}
      <p className="text-muted-foreground">
        To have it start with the machine, put <code className="text-xs">service install</code> before{" "}
        <code className="text-xs">worker</code>.
      </p>
    </ShownOnceDialog>
  );
}

export function AddWorkerDialog({ onClose }: Closable) {
  const [projects, setProjects] = useState<string[]>([]);
  const create = useMutation(useTRPC().workerToken.create.mutationOptions(INLINE));
  if (create.data) return <CommandDialog {...create.data} onClose={onClose} />;
  return (
    <FormDialog
      title="Add a worker"
      description="A worker sees the code and the secrets of the projects whose jobs it takes."
      submitLabel="Create token"
      busy={create.isPending}
      error={create.error}
      onSubmit={(field) => create.mutate({ name: field("name"), projects })}
      onClose={onClose}
    >
      <TextField
        label="Name of its token"
        hint="Several machines can share a token, and are then revoked together."
        name="name"
        required
        autoComplete="off"
        placeholder="build-box"
      />
      <ProjectChoice chosen={projects} onChange={setProjects} />
    </FormDialog>
  );
}

export function LimitDialog({ token, onClose }: { token: Token } & Closable) {
  const [projects, setProjects] = useState(token.projects?.map(({ id }) => id) ?? []);
  const limit = useMutation(useTRPC().workerToken.limit.mutationOptions({ ...INLINE, onSuccess: onClose }));
  return (
    <FormDialog
      title={`Projects of ${token.name}`}
      description="Jobs that its workers may no longer have go on elsewhere."
      submitLabel="Save"
      busy={limit.isPending}
      error={limit.error}
      onSubmit={() => limit.mutate({ token: token.id, projects })}
      onClose={onClose}
    >
      <ProjectChoice chosen={projects} onChange={setProjects} />
    </FormDialog>
  );
}

export function RotateDialog({ token, onClose }: { token: Token } & Closable) {
  const [hasGrace, setGrace] = useState(true);
  const rotate = useMutation(useTRPC().workerToken.rotate.mutationOptions(INLINE));
  if (rotate.data) return <CommandDialog {...rotate.data} onClose={onClose} />;
  return (
    <FormDialog
      title={`Rotate ${token.name}`}
      description="It gets a new secret, with which each of its workers has to be started again."
      submitLabel="Rotate"
      busy={rotate.isPending}
      error={rotate.error}
      onSubmit={() => rotate.mutate({ token: token.id, graceMs: hasGrace ? undefined : 0 })}
      onClose={onClose}
    >
      <Label className="font-normal">
        <Checkbox checked={hasGrace} onCheckedChange={(isOn) => setGrace(isOn === true)} />
        Let the old secret work for 24 more hours
      </Label>
    </FormDialog>
  );
}
