import { CircleCheck, CircleX, Dot } from "lucide-react";
import type { Verdict } from "@/core/engine/state";
import { cn } from "@/lib/utils";

/** `verdicts` answer `criteria` in order. */
export function Criteria({ criteria, verdicts }: { criteria: string[]; verdicts: Verdict[] | null }) {
  const rows = criteria.map((criterion, position) => ({ criterion, position, verdict: verdicts?.[position] }));
  return (
    <ul className="divide-y rounded-lg border">
      {rows.map(({ criterion, position, verdict }) => {
        const [Icon, label, tone] = !verdict
          ? [Dot, "Not reviewed", "text-status-muted"]
          : verdict.met
            ? [CircleCheck, "Met", "text-status-success"]
            : [CircleX, "Not met", "text-status-danger"];
        return (
          <li key={position} className="flex gap-2.5 px-3 py-2.5">
            <Icon role="img" aria-label={label} className={cn("mt-0.5 size-4 shrink-0", tone)} />
            <div className="wrap-anywhere min-w-0 whitespace-pre-line">
              <p>{criterion}</p>
              {verdict && <p className="text-muted-foreground">{verdict.evidence}</p>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
