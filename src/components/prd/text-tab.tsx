import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { FormError } from "@/components/common/field";
import { Notice } from "@/components/common/section";
import { TextEditor } from "@/components/common/text-editor";
import { Button } from "@/components/ui/button";
import { useTRPC } from "@/lib/trpc";
import { describeDifferences } from "./import-preview";
import { useImportPreview } from "./use-import-preview";
import { type StoredPrd, useNamedRun, useRefreshPrd } from "./use-prd-edit";

/** The file itself, for what the story form does not reach, such as the name and the branch. */
export function TextTab({ prd, mayEdit }: { prd: StoredPrd; mayEdit: boolean }) {
  const { projectId, prdId, path, version } = prd;
  const [draft, setDraft] = useState<{ text: string; baseVersion: number } | null>(null);
  // A text box gives every line break back as LF.
  const text = draft && prd.text.includes("\r\n") ? draft.text.replace(/\r?\n/g, "\r\n") : draft?.text;
  const input = { projectId, prdId, path, text };
  const { reading, error, isUpdating } = useImportPreview(draft && input, version);
  const [refresh, run] = [useRefreshPrd(), useNamedRun(prd)?.id];
  const saving = useMutation(
    useTRPC().prd.import.mutationOptions({
      meta: { inlineError: true },
      onSuccess: () => refresh().then(() => setDraft(null)),
    }),
  );
  const isBehind = draft !== null && draft.baseVersion !== version && !saving.isPending;
  const canSave = reading && !isUpdating && !saving.isPending;
  const save = () => saving.mutate({ ...input, baseVersion: version, run });
  return (
    <div className="flex flex-col gap-3">
      <TextEditor
        aria-label="PRD text"
        value={draft?.text ?? prd.text}
        onChange={
          mayEdit ? (typed) => setDraft({ text: typed, baseVersion: draft?.baseVersion ?? version }) : undefined
        }
        onSave={() => canSave && !isBehind && save()}
      />
      {isBehind && (
        <Notice warning>
          Someone has saved version {version} since you began. Saving your text takes their changes back.
        </Notice>
      )}
      <FormError error={error ?? saving.error} />
      {draft && (
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p className="min-w-40 flex-1 text-muted-foreground">
            {reading?.updates && describeDifferences(reading.updates.differences)}
          </p>
          <Button variant="outline" onClick={() => setDraft(null)}>
            Discard
          </Button>
          <Button disabled={!canSave} onClick={save}>
            {isBehind ? "Overwrite their version" : "Save"}
          </Button>
        </div>
      )}
    </div>
  );
}
