import { useMutation, useQuery } from "@tanstack/react-query";
import { Compass, X } from "lucide-react";
import Link from "next/link";
import { RelativeTime } from "@/components/common/time";
import { useRun } from "@/components/run/run-context";
import { Button } from "@/components/ui/button";
import { jobPath } from "@/core/page-paths";
import { hasEnded, isSettled } from "@/core/statuses";
import { isFor, type SteeringNote } from "@/core/steering/notes";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { cn } from "@/lib/utils";

interface SteeringNotesProps {
  /** Only the notes that reach this story. */
  storyKey?: string;
  className?: string;
}

export function SteeringNotes(props: SteeringNotesProps) {
  return useRun().run.hasNotes && <NoteList {...props} />;
}

function NoteList({ storyKey, className }: SteeringNotesProps) {
  const { run } = useRun();
  const query = useQuery(useTRPC().steering.list.queryOptions({ run: run.id }));
  useRefetchOn(query, run.version);
  const notes = query.data?.filter((note) => storyKey === undefined || isFor(note, storyKey));
  if (!notes?.length) return null;
  return (
    <ul aria-label="Steering notes" className={cn("max-h-44 shrink-0 divide-y overflow-y-auto", className)}>
      {notes.toReversed().map((note) => (
        <Note key={note.id} note={note} />
      ))}
    </ul>
  );
}

function Note({ note }: { note: SteeringNote }) {
  const { run } = useRun();
  const withdrawing = useMutation(useTRPC().steering.withdraw.mutationOptions());
  const mayWithdraw = useMay("run:control", run.projectId) && run.status !== "completed";
  return (
    <li className="flex items-start gap-2.5 py-2">
      <Compass className="mt-[3px] size-3.5 shrink-0 text-muted-foreground" />
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="whitespace-pre-wrap">{note.text}</p>
        <p className="text-muted-foreground text-xs/5">
          {note.by} {note.interrupts ? "interrupted" : "to"} {note.storyKey ?? "the run"}, <RelativeTime at={note.at} />{" "}
          · <Receipts note={note} />
        </p>
      </div>
      {mayWithdraw && (
        <Button
          variant="ghost"
          size="icon-sm"
          aria-label="Withdraw the note"
          title="Withdraw the note"
          disabled={withdrawing.isPending}
          onClick={() => withdrawing.mutate({ run: run.id, id: note.id })}
        >
          <X />
        </Button>
      )}
    </li>
  );
}

function Receipts({ note: { receipts, deliveries, storyKey } }: { note: SteeringNote }) {
  const { run, stories } = useRun();
  if (receipts.length === 0) {
    const isOver = hasEnded(run.status) || stories.some(({ key, status }) => key === storyKey && isSettled(status));
    return isOver ? "No iteration has received it" : "Waiting for the next iteration";
  }
  return (
    <>
      Received by{" "}
      {receipts.map(({ jobId, storyKey: key, iteration }, index) => (
        <span key={jobId}>
          {index > 0 && ", "}
          <Link href={`${jobPath(run.id, jobId)}?tab=prompt`} prefetch={false} className="underline underline-offset-2">
            iteration {iteration} of {key}
          </Link>
        </span>
      ))}
      {deliveries > receipts.length && ` and ${deliveries - receipts.length} more`}
    </>
  );
}
