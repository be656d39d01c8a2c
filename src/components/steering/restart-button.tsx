import { useMutation } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { AgentPicker } from "@/components/common/agent-picker";
import { Field, TextField } from "@/components/common/field";
import { NoteDialog } from "@/components/run/note-dialog";
import { useRun } from "@/components/run/run-context";
import { jobKindName } from "@/components/story/job-look";
import { Button } from "@/components/ui/button";
import { runPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import type { JobEvidence } from "@/server/evidence/job-evidence";

export function RestartButton({ job }: { job: JobEvidence }) {
  const [isOpen, setOpen] = useState(false);
  const { run, isLocked } = useRun();
  if (!useMay("run:start") || isLocked || run.isHidden || !job.iteration || jobKindName(job) === "Review") return null;
  return (
    <>
      <Button variant="outline" size="sm" onClick={() => setOpen(true)}>
        <History />
        <span className="max-md:sr-only">Restart from here</span>
      </Button>
      {isOpen && <RestartDialog jobId={job.id} onClose={() => setOpen(false)} />}
    </>
  );
}

function RestartDialog({ jobId, onClose }: { jobId: string; onClose: () => void }) {
  const { run } = useRun();
  const router = useRouter();
  const [agent, setAgent] = useState<string | null>(run.agent);
  const [model, setModel] = useState(run.model ?? "");
  const sending = useMutation(
    useTRPC().run.restart.mutationOptions({
      meta: { inlineError: true },
      onSuccess: (detail) => router.push(runPath(detail.run.id)),
    }),
  );
  const settings = {
    ...(agent !== run.agent && { agent }),
    ...(model.trim() !== (run.model ?? "") && { model: model.trim() || null }),
  };
  return (
    <NoteDialog
      title="Restart from this iteration"
      description="A new run, on a new branch, starts where this iteration started. This run stays as it is."
      label="What should the agent do differently?"
      submitLabel="Start the new run"
      sending={sending}
      onSubmit={(note) => sending.mutate({ jobId, note: note || undefined, settings })}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-4">
        <Field label="Agent">{(id) => <AgentPicker id={id} value={agent} onChange={setAgent} />}</Field>
        <TextField
          label="Model"
          placeholder="Its default"
          value={model}
          onChange={(event) => setModel(event.target.value)}
        />
      </div>
    </NoteDialog>
  );
}
