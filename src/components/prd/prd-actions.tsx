import { useMutation } from "@tanstack/react-query";
import { Download, Ellipsis, Play, RotateCcw, Trash2, Upload } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { pluralise } from "@/core/format";
import { newRunPath, projectPath } from "@/core/page-paths";
import { exportJson, exportMarkdown } from "@/core/prd/export";
import { useTRPC } from "@/lib/trpc";
import { usePermissions } from "@/lib/use-may";
import { ImportDialog } from "./import-dialog";
import { type StoredPrd, usePrdEdit } from "./use-prd-edit";

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function PrdActions({ prd }: { prd: StoredPrd }) {
  const { projectId, prdId, name } = prd;
  const [dialog, setDialog] = useState<"import" | "reset" | "delete" | null>(null);
  const [may, router, edit] = [usePermissions(), useRouter(), usePrdEdit(prd)];
  const removing = useMutation(
    useTRPC().prd.remove.mutationOptions({ onSuccess: () => router.push(projectPath(projectId, "prds")) }),
  );
  const done = prd.stories.filter(({ passes }) => passes);
  const mayEdit = may("prd:edit", projectId);
  const close = () => setDialog(null);
  const items = [
    { label: "Export as JSON", Icon: Download, act: () => download("prd.json", exportJson(prd)) },
    { label: "Export as Markdown", Icon: Download, act: () => download("prd.md", exportMarkdown(prd)) },
    mayEdit && { label: "Import it again", Icon: Upload, act: () => setDialog("import") },
    mayEdit && done.length > 0 && { label: "Reset all stories", Icon: RotateCcw, act: () => setDialog("reset") },
    may("project:configure", projectId) &&
      prd.runs.length === 0 && { label: "Delete", Icon: Trash2, act: () => setDialog("delete") },
  ].filter((item) => item !== false);
  return (
    <>
      {may("run:start", projectId) && (
        <Button asChild>
          <Link href={newRunPath({ project: projectId, prd: prdId })}>
            <Play />
            Run
          </Link>
        </Button>
      )}
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="outline" size="icon" aria-label="More about the PRD">
            <Ellipsis />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          {items.map(({ label, Icon, act }) => (
            <DropdownMenuItem key={label} onSelect={act}>
              <Icon />
              {label}
            </DropdownMenuItem>
          ))}
        </DropdownMenuContent>
      </DropdownMenu>
      {dialog === "import" && <ImportDialog projectId={projectId} into={prd} onClose={close} />}
      <ConfirmDialog
        open={dialog === "reset"}
        onOpenChange={close}
        title={`Reset ${pluralise(done.length, "done story")}?`}
        description="A run will work on them again. Code that has landed stays on its branch."
        confirmLabel="Reset"
        onConfirm={() => edit.mutate({ changes: done.map(({ id }) => ({ type: "reset", id })) })}
      />
      <ConfirmDialog
        open={dialog === "delete"}
        onOpenChange={close}
        title={`Delete ${name}?`}
        description="All its versions go with it. A file in the repository stays."
        confirmLabel="Delete"
        onConfirm={() => removing.mutate({ prdId })}
      />
    </>
  );
}
