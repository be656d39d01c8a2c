import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Textarea } from "@/components/ui/textarea";
import { prdPath } from "@/core/page-paths";
import { blankStory } from "@/core/prd/blank-story";
import { exportJson } from "@/core/prd/export";
import { splitList } from "@/lib/form";
import { useTRPC } from "@/lib/trpc";

export function NewPrdDialog({ projectId, onClose }: { projectId: string; onClose: () => void }) {
  const router = useRouter();
  const creating = useMutation(
    useTRPC().prd.import.mutationOptions({
      meta: { inlineError: true },
      onSuccess: ({ prdId }) => router.push(prdPath(prdId)),
    }),
  );
  function create(field: (name: string) => string) {
    const story = {
      ...blankStory(),
      id: "US-001",
      priority: 1,
      title: field("title"),
      acceptanceCriteria: splitList(field("criteria"), "\n"),
    };
    const text = exportJson({ name: field("name"), description: "", branchName: null, stories: [story] });
    creating.mutate({ projectId, path: "prd.json", text, baseVersion: 0 });
  }
  return (
    <FormDialog
      title="New PRD"
      description="Begin with one story, and add the others on its page."
      submitLabel="Create"
      busy={creating.isPending || creating.isSuccess}
      error={creating.error}
      onSubmit={create}
      onClose={onClose}
    >
      <TextField label="Name" name="name" required />
      <TextField label="First story" name="title" required />
      <Field label="Its criteria" hint="One a line, each something that a test could see.">
        {(id) => <Textarea id={id} name="criteria" />}
      </Field>
    </FormDialog>
  );
}
