import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Play } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { Section } from "@/components/common/section";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { newRunPath } from "@/core/page-paths";
import { describeOrigin, starterWorkflow } from "@/core/workflow/describe";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";
import { useMay } from "@/lib/use-may";
import { workflowPath } from "./paths";
import { WorkflowDiagram } from "./workflow-diagram";
import { WorkflowVersions } from "./workflow-versions";
import { YamlEditor } from "./yaml-editor";

interface WorkflowEditorProps {
  /** Left out: for every project. */
  projectId?: string;
  /** Left out: a new workflow. */
  saved?: RouterOutputs["workflow"]["get"];
}

function useCheck(text: string) {
  const client = useTRPCClient();
  const settled = useDebounced(text);
  const { data } = useQuery({
    queryKey: ["workflow-check", settled],
    queryFn: () => client.workflow.check.mutate({ text: settled }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // The diagram stays up while an edit is half made.
  const [lastValid, setLastValid] = useState(data?.workflow);
  if (data?.workflow && data.workflow !== lastValid) setLastValid(data.workflow);
  return {
    problems: data?.problems ?? [],
    workflow: lastValid,
    isInvalid: settled === text && data?.workflow === null,
  };
}

export function WorkflowEditor({ projectId, saved }: WorkflowEditorProps) {
  const trpc = useTRPC();
  const router = useRouter();
  const queryClient = useQueryClient();
  const mayEdit = useMay(projectId ? "project:configure" : "server:configure", projectId);
  const mayRun = useMay("run:start", projectId);
  const origin = saved?.workflow.origin;
  const ownVersion = origin?.kind === (projectId ? "project" : "server") ? origin.version : null;
  // The base is that of the first keystroke, so that a colleague's later version is never overwritten unseen.
  const [draft, setDraft] = useState<{ text: string; baseVersion: number | null } | null>(null);
  const text = draft?.text ?? saved?.text ?? starterWorkflow("my-workflow");
  const edit = (edited: string) => setDraft({ text: edited, baseVersion: draft ? draft.baseVersion : ownVersion });
  const { problems, workflow = saved?.workflow, isInvalid } = useCheck(text);

  const save = useMutation(
    trpc.workflow.save.mutationOptions({
      async onSuccess({ name, version }, sent) {
        toast.success(`Saved version ${version} of ${name}`);
        await queryClient.invalidateQueries(trpc.workflow.pathFilter());
        if (name !== saved?.workflow.id) router.replace(workflowPath(projectId, name));
        else setDraft((now) => (!now || now.text === sent.text ? null : { ...now, baseVersion: version }));
      },
    }),
  );
  const remove = useMutation(
    trpc.workflow.remove.mutationOptions({ onSuccess: () => router.replace(workflowPath(projectId)) }),
  );
  const canSave = mayEdit && text !== saved?.text && !isInvalid && !save.isPending;
  const onSave = () => {
    const baseVersion = workflow?.id === saved?.workflow.id ? (draft?.baseVersion ?? null) : null;
    if (canSave) save.mutate({ projectId, text, baseVersion });
  };

  const actions = (
    <>
      {saved && mayEdit && ownVersion !== null && (
        <ConfirmDialog
          trigger={<Button variant="outline">Remove</Button>}
          title={`Remove ${saved.workflow.id}?`}
          description="Runs that have started keep their copy. A built-in workflow of this name applies again."
          confirmLabel="Remove"
          onConfirm={() => remove.mutate({ projectId, name: saved.workflow.id })}
        />
      )}
      {draft && (
        <Button variant="outline" onClick={() => setDraft(null)}>
          Discard
        </Button>
      )}
      {saved && mayRun && !draft && (
        <Button variant="outline" asChild>
          <Link href={newRunPath({ project: projectId, workflow: saved.workflow.id })} prefetch={false}>
            <Play />
            Run
          </Link>
        </Button>
      )}
      {mayEdit && (
        <Button disabled={!canSave} onClick={onSave}>
          {projectId ? "Save for this project" : "Save for all projects"}
        </Button>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        breadcrumbs={[{ label: "Workflows", href: workflowPath(projectId) }]}
        title={saved?.workflow.id ?? "New workflow"}
        actions={actions}
      >
        {origin && <Badge>{describeOrigin(origin)}</Badge>}
      </PageHeader>
      <PageBody className="grid max-w-360 grid-cols-1 items-start lg:grid-cols-[minmax(0,1fr)_22rem]">
        <Section title={workflow?.title ?? "YAML"} description={workflow?.description}>
          <YamlEditor value={text} problems={problems} onChange={mayEdit ? edit : undefined} onSave={onSave} />
        </Section>
        <div className="grid grid-cols-1 gap-8">
          <Section title="Steps">{workflow && <WorkflowDiagram workflow={workflow} />}</Section>
          {saved && saved.versions.length > 0 && (
            <WorkflowVersions projectId={projectId} saved={saved} onRestore={mayEdit ? edit : undefined} />
          )}
        </div>
      </PageBody>
    </>
  );
}
