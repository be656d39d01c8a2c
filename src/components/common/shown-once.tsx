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
  secret: string;
  onClose: () => void;
}

/** A token or a link that the server keeps only a hash of. */
export function ShownOnce({ title, description, secret, onClose }: ShownOnceProps) {
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent onInteractOutside={(event) => event.preventDefault()}>
        <DialogHeader>
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{description} It is not shown again.</DialogDescription>
        </DialogHeader>
        <div className="flex items-center gap-2 rounded-md border bg-sidebar py-1.5 pr-1 pl-2.5">
          <code className="min-w-0 flex-1 select-all break-all text-xs">{secret}</code>
          <CopyButton text={secret} />
        </div>
        <DialogFooter>
          <Button onClick={onClose}>Done</Button>
        </DialogFooter>
      </DialogContent>
    </Dialog>
  );
}
