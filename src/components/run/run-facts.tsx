import { ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { describeAgent } from "@/components/agents/describe-agent";
import { Cost } from "@/components/common/cost";
import { Fact } from "@/components/common/fact";
import { StoryProgressBar, totalStories } from "@/components/common/story-progress-bar";
import { Elapsed, RelativeTime, useClock } from "@/components/common/time";
import { Progress } from "@/components/ui/progress";
import { formatCost, formatDuration } from "@/core/format";
import { WARNING_SHARE } from "@/core/money/spend";
import { isSettled } from "@/core/statuses";
import { MINUTE_MS, workedMs } from "@/core/time";
import { cn } from "@/lib/utils";
import { useRun } from "./run-context";

const NEAR_LIMIT_PERCENT = 100 * WARNING_SHARE;

export function RunFacts() {
  const { run, settings, workflow, stories } = useRun();
  const workedPercent = useClock((now) => {
    const worked = workedMs(run, now);
    return Math.floor((100 * worked) / settings.maxRuntimeMs);
  });
  // Between iterations the settings say who is next.
  const isAtWork = run.jobs.some(({ kind, startedAt }) => kind === "iteration" && startedAt !== null);
  const isRouted =
    isAtWork || settings.ladder.length > 0 || (run.route?.profile === settings.profile && settings.profile !== null);
  const agent = (isRouted && run.route) || { ...run, profile: settings.profile };
  const Shield = settings.sandbox ? ShieldCheck : ShieldOff;
  return (
    <div className="flex flex-wrap gap-x-10 gap-y-3 px-4 py-3 md:px-6">
      <dl className="grid grow basis-[28rem] grid-cols-4 gap-x-4 md:gap-x-6">
        {workflow.isStoryLoop ? (
          <Fact label="Stories">
            {run.storyCounts.done}
            <Of>{totalStories(run.storyCounts)}</Of>
            <StoryProgressBar counts={run.storyCounts} className="mt-1.5 h-1" />
          </Fact>
        ) : (
          <Fact label="Step">
            <span className="block truncate">{stories.find(({ status }) => !isSettled(status))?.step ?? "done"}</span>
          </Fact>
        )}
        <Limit
          label="Cost"
          limit={formatCost(settings.maxCostUsd).replace(/\.00$/, "")}
          percent={(100 * (run.costUsd ?? 0)) / settings.maxCostUsd}
        >
          <Cost usd={run.costUsd} spend={run.spend} />
        </Limit>
        <Limit label="Time" limit={formatDuration(settings.maxRuntimeMs)} percent={workedPercent}>
          <Elapsed since={run.workingSince} baseMs={run.workMs} />
        </Limit>
        {settings.maxIterations === null ? (
          <Fact label="Iterations">{run.iterations}</Fact>
        ) : (
          <Limit
            label="Iterations"
            limit={settings.maxIterations}
            percent={(100 * run.countedIterations) / settings.maxIterations}
          >
            {run.countedIterations}
          </Limit>
        )}
      </dl>
      <dl className="flex min-w-0 grow-[2] gap-x-4 *:max-w-64 max-md:flex-wrap max-md:text-muted-foreground max-md:text-xs/5 md:justify-between md:gap-x-8 max-md:[&_dt]:sr-only">
        <Fact label="Branch">
          <p className="truncate font-mono text-xs/5" title={run.branch}>
            {run.branch}
          </p>
        </Fact>
        <Fact label="Agent">
          <p
            className="truncate"
            title={agent.agent === "command" ? (settings.agentCommand ?? "") : describeAgent(agent)}
          >
            {describeAgent(agent)}
          </p>
        </Fact>
        <Fact label="Sandbox">
          <span className={cn("flex items-center gap-1", !settings.sandbox && "text-status-danger")}>
            <Shield className="size-3.5" />
            <span className="md:hidden">Sandbox</span>
            <span className="max-md:lowercase">{settings.sandbox ? "On" : "Off"}</span>
          </span>
        </Fact>
        {run.estimatedEndAt === null ? (
          <Fact label="Started">
            <p className="truncate">
              <RelativeTime at={run.createdAt} /> by {run.startedBy}
            </p>
          </Fact>
        ) : (
          <Fact label="Estimated finish">
            <span className="md:hidden">Ends </span>
            <EstimatedEnd at={run.estimatedEndAt} />
          </Fact>
        )}
      </dl>
    </div>
  );
}

function EstimatedEnd({ at }: { at: number }) {
  const isLate = useClock((now) => now - at > MINUTE_MS);
  const isAhead = useClock((now) => at - now > 5_000);
  if (isAhead) return <RelativeTime at={at} />;
  return isLate ? "later than expected" : "any moment";
}

function Of({ children }: { children: ReactNode }) {
  return <span className="text-muted-foreground max-md:text-xs"> / {children}</span>;
}

function Limit({
  label,
  limit,
  percent,
  children,
}: {
  label: string;
  limit: ReactNode;
  percent: number;
  children: ReactNode;
}) {
  return (
    <Fact label={label} className="whitespace-nowrap">
      {children}
      <Of>{limit}</Of>
      <Progress
        aria-label={`${label} used of its limit`}
        value={percent}
        className={cn("mt-1.5", percent >= NEAR_LIMIT_PERCENT ? "text-status-attention" : "text-muted-foreground")}
      />
    </Fact>
  );
}
