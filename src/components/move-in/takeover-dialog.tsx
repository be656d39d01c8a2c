import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { FormError } from "@/components/common/field";
import { QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogFooter,
  DialogHeader,
  DialogTitle,
} from "@/components/ui/dialog";
import type { Line, TakeoverView } from "@/core/move-in/describe";
import type { Unused } from "@/core/move-in/takeover";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";

const LIST = "divide-y rounded-md border [&>li]:px-3 [&>li]:py-1.5";

function UsedList({ title, lines, isCode }: { title: string; lines: Line[]; isCode?: boolean }) {
  if (lines.length === 0) return null;
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">{title}</h3>
      <ul className={cn(LIST, isCode && "bg-vivid-attention/10")}>
        {lines.map(({ name, value, replaces, from }) => (
          <li
            key={`${name} ${from}`}
            className="wrap-anywhere grid grid-cols-1 gap-x-3 sm:grid-cols-[9rem_minmax(0,1fr)]"
          >
            <span className="font-medium">{name}</span>
            <div>
              <p className={cn("whitespace-pre-wrap", isCode && "py-0.5 font-mono text-xs")}>{value}</p>
              <p className="text-muted-foreground text-xs">
                {from}
                {replaces !== undefined && `; in place of ${replaces}`}
              </p>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

function UnusedList({ title, unused }: { title: string; unused: Unused[] }) {
  if (unused.length === 0) return null;
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">{title}</h3>
      <ul className={cn(LIST, "text-xs")}>
        {unused.map(({ place, reason }) => (
          <li key={`${place} ${reason}`} className="wrap-anywhere">
            <p className="font-mono">{place}</p>
            <p className="whitespace-pre-wrap text-muted-foreground">{reason}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

const hasUse = ({ commands, others }: TakeoverView) => commands.length + others.length > 0;

export function TakeoverDialog({ projectId, onClose }: { projectId: string; onClose: () => void }) {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const preview = useQuery(trpc.moveIn.preview.queryOptions({ projectId }, { gcTime: 0 }));
  function close() {
    void queryClient.invalidateQueries(trpc.moveIn.offer.pathFilter());
    onClose();
  }
  const apply = useMutation(
    trpc.moveIn.accept.mutationOptions({
      meta: { inlineError: true },
      onError: () => preview.refetch(),
      onSuccess({ failures }) {
        if (failures.length > 0) return;
        toast.success("Taken over.");
        close();
      },
    }),
  );
  const digest = preview.data && hasUse(preview.data) && !apply.data ? preview.data.digest : null;
  return (
    <Dialog open onOpenChange={close}>
      <DialogContent className="md:max-w-2xl">
        <DialogHeader>
          <DialogTitle>Take over what the repository has</DialogTitle>
          <DialogDescription>From its default branch. The files themselves stay as they are.</DialogDescription>
        </DialogHeader>
        {apply.data ? (
          <UnusedList title="All was taken over but this" unused={apply.data.failures} />
        ) : (
          <QueryBoundary query={preview}>
            {(view) => (
              <>
                {!hasUse(view) && <p>There is nothing to take over.</p>}
                <UsedList title="Commands and hooks that will run, in the sandbox" lines={view.commands} isCode />
                <UsedList title="Used" lines={view.others} />
                <UnusedList title="Not used" unused={view.unused} />
              </>
            )}
          </QueryBoundary>
        )}
        <FormError error={apply.error} />
        <DialogFooter>
          <Button variant="outline" onClick={close}>
            {digest ? "Cancel" : "Close"}
          </Button>
          {digest && (
            <Button disabled={apply.isPending} onClick={() => apply.mutate({ projectId, digest })}>
              Take over
            </Button>
          )}
        </DialogFooter>
      </DialogContent>
    </Dialog>
  );
}
