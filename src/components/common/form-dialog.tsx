import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogFooter,
  DialogHeader,
  DialogTitle,
} from "@/components/ui/dialog";
import { submitWith } from "@/lib/form";
import { FormError } from "./field";

interface FormDialogProps {
  title: string;
  description: string;
  submitLabel: string;
  className?: string;
  busy?: boolean;
  error: { message: string } | null;
  onSubmit: (field: (name: string) => string) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. A stray click outside does not throw the input away. */
export function FormDialog({
  title,
  description,
  submitLabel,
  className,
  busy,
  error,
  onSubmit,
  onClose,
  children,
}: FormDialogProps) {
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent className={className} onInteractOutside={(event) => event.preventDefault()}>
        <DialogHeader>
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{description}</DialogDescription>
        </DialogHeader>
        <form className="grid grid-cols-1 gap-4" onSubmit={submitWith(onSubmit)}>
          {children}
          <FormError error={error} />
          <DialogFooter>
            <Button variant="outline" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" disabled={busy}>
              {submitLabel}
            </Button>
          </DialogFooter>
        </form>
      </DialogContent>
    </Dialog>
  );
}
