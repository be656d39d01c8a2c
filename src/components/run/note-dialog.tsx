"use client";

import { type FormEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogFooter,
  DialogHeader,
  DialogTitle,
} from "@/components/ui/dialog";
import { Textarea } from "@/components/ui/textarea";
import { describeError } from "@/lib/trpc";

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
}

/** Asks for words for the agent. It stays open until they have arrived, so that a failure loses none of them. */
export function NoteDialog({ title, description, label, submitLabel, required, sending, ...on }: NoteDialogProps) {
  const [note, setNote] = useState("");
  function submit(event: FormEvent) {
    event.preventDefault();
    on.onSubmit(note.trim());
  }
  return (
    <Dialog open onOpenChange={on.onClose}>
      <DialogContent>
        <DialogHeader>
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{description}</DialogDescription>
        </DialogHeader>
        <form onSubmit={submit} className="grid gap-4">
          <Textarea
            aria-label={label}
            placeholder={required ? label : `${label} (optional)`}
            rows={5}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
          {sending.error && (
            <p role="alert" className="text-status-danger">
              {describeError(sending.error)}
            </p>
          )}
          <DialogFooter>
            <Button variant="outline" onClick={on.onClose}>
              Cancel
            </Button>
            <Button type="submit" disabled={sending.isPending || (required && !note.trim())}>
              {submitLabel}
            </Button>
          </DialogFooter>
        </form>
      </DialogContent>
    </Dialog>
  );
}
