import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "@/lib/utils";

interface FoldProps {
  summary: ReactNode;
  /** How it stands until the reader chooses. */
  startsOpen?: boolean;
  /** Called only while it is open. */
  children: () => ReactNode;
}

/** One line that opens to show more. */
export function Fold({ summary, startsOpen = false, children }: FoldProps) {
  const [choice, setChoice] = useState<boolean | null>(null);
  const open = choice ?? startsOpen;
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        className="flex h-6 w-full items-center gap-1.5 rounded-sm text-left text-muted-foreground text-xs hover:text-foreground max-md:h-8"
        onClick={() => setChoice(!open)}
      >
        <ChevronRight className={cn("size-3 shrink-0", open && "rotate-90")} />
        {summary}
      </button>
      {open && <div className="mb-2 grid grid-cols-1 gap-1.5 pl-4.5">{children()}</div>}
    </div>
  );
}
