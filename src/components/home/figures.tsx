import { pluralise } from "@/core/format";
import { formatSpend } from "@/core/money/spend";
import { cn } from "@/lib/utils";
import type { Overview } from "./use-overview";

export function Figures({ overview: { runs, needsPerson, lastDay } }: { overview: Overview }) {
  const running = runs.filter(({ run }) => run.status === "running");
  const agents = running.flatMap(({ run }) => run.jobs).filter((job) => job.kind === "iteration" && job.startedAt);
  const figures = [
    {
      label: "Needs you",
      value: needsPerson,
      note: needsPerson > 0 ? "waiting for an answer" : "all clear",
      alert: needsPerson > 0,
    },
    {
      label: "Running",
      value: running.length,
      note:
        running.length === 0
          ? "runs"
          : `${running.length === 1 ? "run" : "runs"}, with ${pluralise(agents.length, "agent")} at work`,
    },
    { label: "Landed, 24h", value: lastDay.landed, note: lastDay.landed === 1 ? "story" : "stories" },
    {
      label: "Cost, 24h",
      value: lastDay.costUsd === null ? "–" : formatSpend(lastDay.costUsd, lastDay),
      note: costNote(lastDay),
    },
  ];
  return (
    <dl className="grid grid-cols-[repeat(4,auto)] divide-x rounded-lg border bg-card md:grid-cols-4">
      {figures.map(({ label, value, note, alert }) => (
        <div key={label} className="px-3 py-2.5 md:px-4 md:py-3">
          <dt className="whitespace-nowrap text-muted-foreground text-xs">{label}</dt>
          <dd className="flex flex-wrap items-baseline gap-x-2 pt-1">
            <span
              className={cn(
                "font-semibold text-lg tabular-nums tracking-tight md:text-xl",
                alert && "text-status-attention",
              )}
            >
              {value}
            </span>
            <span className="text-muted-foreground text-xs max-md:hidden">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function costNote({ costUsd, estimatedUsd, unpriced }: Overview["lastDay"]): string {
  if (costUsd === null) return "not reported by the agent";
  if (unpriced > 0) return `plus ${pluralise(unpriced, "unpriced iteration")}`;
  return estimatedUsd > 0 ? "estimated" : "";
}
