import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field } from "@/components/common/field";
import { NoteDialog } from "@/components/run/note-dialog";
import { useTRPC } from "@/lib/trpc";

const MOMENTS = [
  ["next", "With the next iteration"],
  ["now", "Now: interrupt, and keep the work so far"],
] as const;

export function SteerDialog({ runId, story, onClose }: { runId: string; story?: string; onClose: () => void }) {
  const [moment, setMoment] = useState<string | null>("next");
  const sending = useMutation(
    useTRPC().steering.add.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <NoteDialog
      required
      title={`Steer ${story ?? "the run"}`}
      description={`The note is in every later prompt of this ${story ? "story" : "run"}, until it is withdrawn.`}
      label="What should the agent know?"
      submitLabel="Send"
      sending={sending}
      onSubmit={(text) => sending.mutate({ run: runId, story, text, interrupt: moment === "now" })}
      onClose={onClose}
    >
      <Field label="Deliver it">
        {(id) => <Choice id={id} options={MOMENTS} value={moment} onChange={setMoment} />}
      </Field>
    </NoteDialog>
  );
}
