import { useMutation, useQuery } from "@tanstack/react-query";
import { FileLock, Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmDelete } from "@/components/common/confirm-dialog";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { IfMay } from "@/components/common/if-may";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Textarea } from "@/components/ui/textarea";
import { FILE_TOO_LARGE, MAX_FILE_BYTES } from "@/core/project/files";
import { useTRPC, useTRPCClient } from "@/lib/trpc";

async function toBase64(content: Blob): Promise<string> {
  if (content.size > MAX_FILE_BYTES) throw new Error(`${FILE_TOO_LARGE}.`);
  return btoa(Array.from(new Uint8Array(await content.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

function FileDialog({ projectId, existing, onClose }: { projectId: string; existing?: string; onClose: () => void }) {
  const api = useTRPCClient();
  const [chosen, setChosen] = useState<File>();
  const save = useMutation({
    meta: { inlineError: true },
    mutationFn: async ({ path, text }: { path: string; text: string }) =>
      api.project.setFile.mutate({ projectId, path, base64: await toBase64(chosen ?? new Blob([text])) }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={existing ? `Replace ${existing}` : "Add a secret file"}
      description="Its content is never shown again. Jobs that start from now on get it."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) => save.mutate({ path: existing ?? field("path").trim(), text: field("text") })}
      onClose={onClose}
    >
      {!existing && (
        <TextField
          label="Path in the repository"
          name="path"
          required
          placeholder=".env"
          className="font-mono"
          autoCapitalize="off"
        />
      )}
      <Field label="Content">
        {(id) => (
          <Textarea
            id={id}
            name="text"
            required
            disabled={chosen !== undefined}
            className="max-h-60 min-h-28 font-mono text-xs"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
          />
        )}
      </Field>
      <Field label="Or a file">
        {(id) => (
          <input
            id={id}
            type="file"
            className="text-muted-foreground file:mr-3 file:rounded-md file:border file:px-3 file:py-1.5 file:font-medium file:text-foreground"
            onChange={({ target }) => setChosen(target.files?.[0])}
          />
        )}
      </Field>
    </FormDialog>
  );
}

export function SecretFiles({ projectId }: { projectId: string }) {
  const trpc = useTRPC();
  const list = useQuery(trpc.project.files.queryOptions({ projectId }));
  const remove = useMutation(trpc.project.removeFile.mutationOptions());
  const [editing, setEditing] = useState<{ existing?: string } | null>(null);
  return (
    <Section
      title="Secret files"
      description="Put into each workspace, and never committed. Credentials in them are redacted from output."
      actions={
        <IfMay permission="project:configure">
          <Button variant="outline" onClick={() => setEditing({})}>
            <Plus />
            Add file
          </Button>
        </IfMay>
      }
    >
      <Card className="divide-y">
        <QueryBoundary query={list}>
          {(files) =>
            files.length === 0 ? (
              <EmptyState
                icon={FileLock}
                title="No secret files"
                description="Add what git ignores and your tests need, such as .env."
              />
            ) : (
              files.map(({ path, updatedAt }) => (
                <div key={path} className="flex items-center gap-1 py-2 pr-2 pl-4">
                  <span className="min-w-0 flex-1 truncate font-medium font-mono text-xs">{path}</span>
                  <RelativeTime at={updatedAt} className="w-24 px-2 text-right text-muted-foreground text-xs" />
                  <IfMay permission="project:configure">
                    <EditButton what={path} onClick={() => setEditing({ existing: path })} />
                    <ConfirmDelete
                      what={path}
                      description="Its content cannot be restored. Jobs that start from now on do without it."
                      onConfirm={() => remove.mutate({ projectId, path })}
                    />
                  </IfMay>
                </div>
              ))
            )
          }
        </QueryBoundary>
      </Card>
      {editing && <FileDialog projectId={projectId} {...editing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
