import type { ReactNode } from "react";
import { FormDialog } from "@/components/common/form-dialog";
import { Textarea } from "@/components/ui/textarea";

interface NoteDialogProps {
  title: string;
  description: string;
  label: string;
  submitLabel: string;
  required?: boolean;
  /** The state of the mutation that `onSubmit` starts. */
  sending: { isPending: boolean; error: { message: string } | null };
  onSubmit: (note: string) => void;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks for words for the agent. It stays open until they have arrived, so that a failure loses none of them. */
export function NoteDialog({ label, required, sending, onSubmit, children, ...dialog }: NoteDialogProps) {
  return (
    <FormDialog
      {...dialog}
      busy={sending.isPending}
      error={sending.error}
      onSubmit={(field) => onSubmit(field("note").trim())}
    >
      <Textarea
        name="note"
        aria-label={label}
        placeholder={required ? label : `${label} (optional)`}
        required={required}
        rows={5}
      />
      {children}
    </FormDialog>
  );
}
