import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { FormError } from "@/components/common/field";
import { Notice, Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { TextEditor } from "@/components/common/text-editor";
import { Button } from "@/components/ui/button";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { PromptPreview } from "./prompt-preview";

const SOURCES = {
  default: "The built-in template.",
  server: "The server’s template.",
  project: "This project’s own template.",
};

function Variables() {
  const names = useQuery(useTRPC().template.variables.queryOptions()).data ?? [];
  return (
    <details className="text-muted-foreground text-xs">
      <summary className="w-fit cursor-pointer py-1">Variables</summary>
      <p className="flex flex-wrap gap-x-3 gap-y-1 pt-1 font-mono">
        {names.map((name) => (
          <span key={name}>{name}</span>
        ))}
      </p>
    </details>
  );
}

function Editor({ projectId, saved }: { projectId?: string; saved: RouterOutputs["template"]["get"] }) {
  const [trpc, client, queryClient] = [useTRPC(), useTRPCClient(), useQueryClient()];
  const mayEdit = useMay(projectId ? "project:configure" : "server:configure", projectId);
  const [draft, setDraft] = useState<{ text: string; base: string } | null>(null);
  const saving = useMutation({
    meta: { inlineError: true },
    mutationFn(text: string | null) {
      const input = { text, base: saved.text };
      return projectId
        ? client.template.saveForProject.mutate({ ...input, projectId })
        : client.template.saveForServer.mutate(input);
    },
    onSuccess: () => queryClient.invalidateQueries(trpc.template.get.pathFilter()).then(() => setDraft(null)),
  });
  const isBehind = draft !== null && draft.base !== saved.text && !saving.isPending;
  const isOwn = saved.source === (projectId ? "project" : "server");
  function type(text: string) {
    saving.reset();
    setDraft({ text, base: draft?.base ?? saved.text });
  }
  return (
    <div className="grid grid-cols-1 gap-8 xl:grid-cols-2 xl:gap-4">
      <Section title="Template" description={`${SOURCES[saved.source]} A run keeps the one that it started with.`}>
        <TextEditor
          aria-label="Template text"
          value={draft?.text ?? saved.text}
          onChange={mayEdit ? type : undefined}
          onSave={() => draft && !isBehind && saving.mutate(draft.text)}
        />
        {isBehind && (
          <Notice warning>Someone has changed the template since you began. Saving takes their change back.</Notice>
        )}
        <FormError error={saving.error} />
        {mayEdit && (
          <div className="flex flex-wrap justify-end gap-2">
            {isOwn && !draft && (
              <ConfirmDialog
                trigger={<Button variant="outline">Use the {projectId ? "inherited" : "built-in"} one</Button>}
                title="Delete this template?"
                description="Its text stays in the audit history."
                confirmLabel="Delete"
                onConfirm={() => saving.mutate(null)}
              />
            )}
            {draft && (
              <Button variant="outline" onClick={() => setDraft(null)}>
                Discard
              </Button>
            )}
            <Button disabled={!draft || saving.isPending} onClick={() => draft && saving.mutate(draft.text)}>
              {isBehind ? "Overwrite their change" : "Save"}
            </Button>
          </div>
        )}
        <Variables />
      </Section>
      <PromptPreview projectId={projectId} text={draft?.text ?? saved.text} />
    </div>
  );
}

/** A project's template, or without one the server's. */
export function TemplateEditor({ projectId }: { projectId?: string }) {
  const template = useQuery(useTRPC().template.get.queryOptions({ projectId }));
  return <QueryBoundary query={template}>{(saved) => <Editor projectId={projectId} saved={saved} />}</QueryBoundary>;
}
