import { ChevronLeft, GitMerge } from "lucide-react";
import { TONE_TEXT, type Tone } from "@/components/common/status";
import { cn } from "@/lib/utils";
import type { CandidateView } from "@/protocol/views";

const TONES: Record<CandidateView["state"], Tone> = {
  waiting: "muted",
  checking: "running",
  passed: "success",
  failed: "danger",
};

interface MergeQueueProps {
  queue: CandidateView[];
  onSelect: (key: string, jobId: string | null) => void;
}

/** The commits on their way to the branch, next to land first. */
export function MergeQueue({ queue, onSelect }: MergeQueueProps) {
  return (
    <section aria-label="Merge queue" className="flex h-10 shrink-0 items-center gap-3 border-t pl-4 text-xs md:pl-6">
      <h2 className="flex shrink-0 items-center gap-1.5 font-medium">
        <GitMerge className="size-3.5 text-muted-foreground" />
        Merge queue
      </h2>
      {queue.length === 0 ? (
        <p className="text-muted-foreground">Nothing is waiting to land.</p>
      ) : (
        <ol className="flex h-full min-w-0 items-center gap-1 overflow-x-auto pr-4">
          {queue.map(({ storyKey, commit, state, jobId }, index) => (
            <li key={commit} className="flex shrink-0 items-center gap-1">
              {index > 0 && <ChevronLeft className="size-3 text-muted-foreground" />}
              <button
                type="button"
                title={commit}
                className="flex h-6 items-center gap-1.5 rounded-md border bg-card px-2 hover:bg-accent"
                onClick={() => onSelect(storyKey, jobId)}
              >
                <span className="max-w-32 truncate font-mono">{storyKey}</span>
                <span className={cn(TONE_TEXT[TONES[state]])}>{state}</span>
              </button>
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}
