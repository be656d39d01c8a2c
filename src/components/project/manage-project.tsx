import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Section } from "@/components/common/section";
import { TakeoverDialog } from "@/components/move-in/takeover-dialog";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { OptionalCredential, readCredential } from "./credential";

type Project = RouterOutputs["project"]["get"];
interface DialogProps {
  project: Project;
  onClose: () => void;
}

const INLINE = { meta: { inlineError: true } };

function RenameDialog({ project, onClose }: DialogProps) {
  const rename = useMutation(useTRPC().project.rename.mutationOptions({ ...INLINE, onSuccess: onClose }));
  return (
    <FormDialog
      title="Rename the project"
      description="Its repository, branches and links stay as they are."
      submitLabel="Rename"
      busy={rename.isPending}
      error={rename.error}
      onSubmit={(field) => rename.mutate({ projectId: project.id, name: field("name") })}
      onClose={onClose}
    >
      <TextField label="Name" name="name" required maxLength={100} defaultValue={project.name} />
    </FormDialog>
  );
}

function MoveDialog({ project, onClose }: DialogProps) {
  const [source, setSource] = useState(project.sourceKind === "upload" ? "" : project.source);
  const move = useMutation(useTRPC().project.setSource.mutationOptions({ ...INLINE, onSuccess: onClose }));
  return (
    <FormDialog
      title="Move the project"
      description="For a repository that has a new address. Runs, PRDs and settings stay. A stored token or deploy key is dropped."
      submitLabel="Move"
      busy={move.isPending}
      error={move.error}
      onSubmit={(field) => move.mutate({ projectId: project.id, source, credential: readCredential(field) })}
      onClose={onClose}
    >
      <TextField
        label="Git URL or path on the server"
        name="source"
        required
        autoCapitalize="off"
        spellCheck={false}
        defaultValue={source}
        onChange={({ target }) => setSource(target.value.trim())}
      />
      <OptionalCredential source={source} />
    </FormDialog>
  );
}

function DeleteDialog({ project, onClose }: DialogProps) {
  const router = useRouter();
  const remove = useMutation(
    useTRPC().project.delete.mutationOptions({ ...INLINE, onSuccess: () => router.replace("/projects") }),
  );
  return (
    <FormDialog
      title="Delete the project?"
      description="Its runs, output, PRDs, secrets and every branch that nobody has fetched are deleted for good. Its audit entries stay."
      submitLabel="Delete for good"
      busy={remove.isPending}
      error={remove.error}
      onSubmit={(field) => remove.mutate({ projectId: project.id, name: field("name") })}
      onClose={onClose}
    >
      <TextField
        label={`Type ${project.name} to confirm`}
        name="name"
        required
        autoComplete="off"
        autoCapitalize="off"
      />
    </FormDialog>
  );
}

function Row({ text, children }: { text: string; children: ReactNode }) {
  return (
    <div className="flex items-center justify-between gap-6 px-4 py-3">
      <p className="wrap-anywhere min-w-0 text-muted-foreground">{text}</p>
      {children}
    </div>
  );
}

export function ManageProject({ project }: { project: Project }) {
  const [dialog, setDialog] = useState<"rename" | "move" | "import" | "delete" | null>(null);
  const archive = useMutation(useTRPC().project.archive.mutationOptions());
  const { id: projectId, name, isArchived } = project;
  const mayMove = useMay("project:add-path");
  if (!useMay("project:configure", projectId)) return null;
  return (
    <Section title="This project">
      <Card className="divide-y">
        <Row text={`It is called ${name}.`}>
          <Button variant="outline" onClick={() => setDialog("rename")}>
            Rename
          </Button>
        </Row>
        {mayMove && (
          <Row text={`Its repository is ${project.source}.`}>
            <Button variant="outline" onClick={() => setDialog("move")}>
              Move
            </Button>
          </Row>
        )}
        {project.sourceKind !== "upload" && (
          <Row text="Take over ralph-fleet.yaml, or the files of another Ralph tool.">
            <Button variant="outline" onClick={() => setDialog("import")}>
              Import
            </Button>
          </Row>
        )}
        <Row text="An archived project keeps its history, and starts no runs.">
          <Button
            variant="outline"
            disabled={archive.isPending}
            onClick={() => archive.mutate({ projectId, isArchived: !isArchived })}
          >
            {isArchived ? "Unarchive" : "Archive"}
          </Button>
        </Row>
        <Row text="Deleting it never touches the repository itself.">
          <Button variant="destructive" onClick={() => setDialog("delete")}>
            Delete
          </Button>
        </Row>
      </Card>
      {dialog === "rename" && <RenameDialog project={project} onClose={() => setDialog(null)} />}
      {dialog === "move" && <MoveDialog project={project} onClose={() => setDialog(null)} />}
      {dialog === "import" && <TakeoverDialog projectId={projectId} onClose={() => setDialog(null)} />}
      {dialog === "delete" && <DeleteDialog project={project} onClose={() => setDialog(null)} />}
    </Section>
  );
}
