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
import { CopyButton } from "./copy";

interface ShownOnceProps {
  title: string;
  description: string;
  onClose: () => void;
}

/** For what cannot be seen again, so a stray click outside does not close it. */
export function ShownOnceDialog({ title, description, onClose, children }: ShownOnceProps & { children: ReactNode }) {
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent onInteractOutside={(event) => event.preventDefault()}>
        <DialogHeader>
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{description}</DialogDescription>
        </DialogHeader>
        {children}
        <DialogFooter>
          <Button onClick={onClose}>Done</Button>
        </DialogFooter>
      </DialogContent>
    </Dialog>
  );
}

/** A token or a link that the server keeps only a hash of. */
export function ShownOnce({ secret, description, ...dialog }: ShownOnceProps & { secret: string }) {
  return (
    <ShownOnceDialog description={`${description} It is not shown again.`} {...dialog}>
      <div className="flex items-center gap-2 rounded-md border bg-sidebar py-1.5 pr-1 pl-2.5">
        <code className="min-w-0 flex-1 select-all break-all text-xs">{secret}</code>
        <CopyButton text={secret} />
      </div>
    </ShownOnceDialog>
  );
}
