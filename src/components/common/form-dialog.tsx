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
import { cn } from "@/lib/utils";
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
      <DialogContent className={cn("scroll-pb-20", className)} onInteractOutside={(event) => event.preventDefault()}>
        <DialogHeader>
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{description}</DialogDescription>
        </DialogHeader>
        <form className="grid grid-cols-1 gap-4" onSubmit={submitWith(onSubmit)}>
          {children}
          {/* In a form that scrolls, the error and the buttons stay in view. */}
          <div className="sticky -bottom-5 -mx-5 -mt-2 -mb-5 grid grid-cols-1 gap-4 bg-popover px-5 pt-2 pb-5">
            <FormError error={error} />
            <DialogFooter>
              <Button variant="outline" onClick={onClose}>
                Cancel
              </Button>
              <Button type="submit" disabled={busy}>
                {submitLabel}
              </Button>
            </DialogFooter>
          </div>
        </form>
      </DialogContent>
    </Dialog>
  );
}
