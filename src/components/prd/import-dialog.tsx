import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { Field } from "@/components/common/field";
import { FileButton } from "@/components/common/file-button";
import { FormDialog } from "@/components/common/form-dialog";
import { LoadingState } from "@/components/common/states";
import { TextEditor } from "@/components/common/text-editor";
import { Input } from "@/components/ui/input";
import { prdPath } from "@/core/page-paths";
import { pathForText } from "@/core/prd/locations";
import { useTRPC } from "@/lib/trpc";
import { ImportPreview } from "./import-preview";
import { useImportPreview } from "./use-import-preview";
import { useRefreshPrd } from "./use-prd-edit";

interface ImportDialogProps {
  projectId: string;
  /** A file on the default branch. Without one, the person pastes or uploads. */
  foundPath?: string;
  /** The PRD that the file is a new version of. */
  into?: { prdId: string; path: string };
  onClose: () => void;
}

export function ImportDialog({ projectId, foundPath, into, onClose }: ImportDialogProps) {
  const [text, setText] = useState("");
  const [chosenPath, setPath] = useState<string | null>(null);
  const path = foundPath ?? into?.path ?? chosenPath ?? pathForText(text);
  const input = { projectId, path, prdId: into?.prdId, text: foundPath ? undefined : text };
  const { reading, error, isUpdating, refetch } = useImportPreview(foundPath || text.trim() ? input : null);
  const [router, refresh] = [useRouter(), useRefreshPrd()];
  const importing = useMutation(
    useTRPC().prd.import.mutationOptions({
      meta: { inlineError: true },
      onError: () => refetch(),
      async onSuccess({ prdId }) {
        await refresh();
        if (into) onClose();
        else router.push(prdPath(prdId));
      },
    }),
  );
  return (
    <FormDialog
      className="max-w-3xl"
      title={foundPath || into ? `Import ${path}` : "Import a PRD"}
      description="JSON, Taskmaster, Beads or Markdown. Importing it again updates its stories by id."
      submitLabel="Import"
      busy={!reading || isUpdating || importing.isPending || importing.isSuccess}
      error={error ?? importing.error}
      onSubmit={() => importing.mutate({ ...input, baseVersion: reading?.updates?.version ?? 0 })}
      onClose={onClose}
    >
      {!foundPath && (
        <>
          <TextEditor
            aria-label="PRD text"
            placeholder="Paste it here"
            className="h-32"
            value={text}
            onChange={setText}
          />
          <div className="flex items-end justify-end gap-2">
            {!into && (
              <Field label="Its path on a run’s branch" className="flex-1">
                {(id) => (
                  <Input
                    id={id}
                    required
                    spellCheck={false}
                    autoCapitalize="off"
                    value={path}
                    onChange={({ target }) => setPath(target.value)}
                  />
                )}
              </Field>
            )}
            <FileButton
              accept=".json,.jsonc,.jsonl,.md,.markdown,.txt"
              maxMegabytes={10}
              onRead={(file) => {
                setText(file.text);
                setPath(file.name);
              }}
            />
          </div>
        </>
      )}
      {reading ? <ImportPreview reading={reading} /> : isUpdating && <LoadingState />}
    </FormDialog>
  );
}
