import { GitBranch, ListOrdered } from "lucide-react";
import type { ReactNode } from "react";
import { agentLabel } from "@/components/common/agent-picker";
import { FormError } from "@/components/common/field";
import { Notice, Section } from "@/components/common/section";
import { EmptyState, LoadingState } from "@/components/common/states";
import { Card } from "@/components/ui/card";
import { checkName } from "@/core/check-name";
import { formatCost, formatDuration, pluralise } from "@/core/format";
import { describeForecast } from "@/core/money/forecast";
import type { RunPlan } from "@/protocol/views";

const MAX_STORIES_SHOWN = 200;

function Part({ title, aside, children }: { title: string; aside?: string; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-1.5 px-4 py-3">
      <p className="flex justify-between gap-2 text-muted-foreground text-xs">
        <span>{title}</span>
        {aside}
      </p>
      {children}
    </div>
  );
}

function Order({ plan }: { plan: RunPlan }) {
  const open = plan.stories.filter(({ alreadyDone }) => !alreadyDone);
  const done = plan.stories.length - open.length;
  const aside = [
    pluralise(open.length, "story"),
    done > 0 && `${done} already done`,
    plan.settings.parallel && `${plan.settings.parallel} at a time`,
  ];
  return (
    <Part title="Order" aside={aside.filter(Boolean).join(" · ")}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <ol aria-label="Order" tabIndex={0} className="grid max-h-76 grid-cols-1 gap-1 overflow-y-auto">
        {open.slice(0, MAX_STORIES_SHOWN).map(({ key, title, dependsOn }) => (
          <li key={key} className="flex items-baseline gap-2">
            <span className="max-w-28 shrink-0 truncate font-mono text-muted-foreground text-xs">{key}</span>
            <span className="flex-1 truncate" title={title}>
              {title}
            </span>
            {dependsOn.length > 0 && (
              <span className="max-w-28 truncate text-muted-foreground text-xs" title={dependsOn.join(", ")}>
                after {dependsOn[0]}
                {dependsOn.length > 1 && ` +${dependsOn.length - 1}`}
              </span>
            )}
          </li>
        ))}
        {open.length > MAX_STORIES_SHOWN && (
          <li className="text-muted-foreground">and {open.length - MAX_STORIES_SHOWN} more</li>
        )}
      </ol>
    </Part>
  );
}

function Plan({ plan, takesPrd }: { plan: RunPlan; takesPrd: boolean }) {
  const { settings } = plan;
  const limits = [
    formatCost(settings.maxCostUsd),
    `${formatDuration(settings.maxRuntimeMs)} of work`,
    settings.maxIterations && pluralise(settings.maxIterations, "iteration"),
    takesPrd && `${pluralise(settings.maxStoryIterations, "iteration")} a story`,
  ];
  const agent = [
    settings.ladder.join(" → ") || (settings.profile !== settings.agent && settings.profile),
    agentLabel(settings.agent ?? ""),
    settings.model,
    takesPrd && settings.review && "with review",
    settings.sandbox ? "in the sandbox" : "no sandbox",
  ];
  return (
    <>
      <div className="px-4 py-3">
        <p className="truncate font-medium">{plan.name}</p>
        <p className="flex items-center gap-1.5 text-muted-foreground text-xs">
          <GitBranch className="size-3 shrink-0" />
          <code className="truncate">{plan.branch}</code>
          <span className="shrink-0">
            {plan.continuesBranch ? "continues at" : "from"} <code>{plan.baseCommit.slice(0, 7)}</code>
          </span>
        </p>
      </div>
      {takesPrd && <Order plan={plan} />}
      <Part title="Checks" aside={settings.setup ? `after ${settings.setup.slice(0, 40)}` : undefined}>
        {plan.checks.map((check) => (
          <code key={checkName(check)} className="truncate text-xs" title={check.command}>
            {check.command}
            {check.advisory && " (advisory)"}
          </code>
        ))}
        {plan.checks.length === 0 && (
          <p className="text-status-attention">None, so {takesPrd ? "stories" : "the result"} will be unverified.</p>
        )}
      </Part>
      <Part title="Forecast">
        <p>{describeForecast(plan.forecast)}</p>
      </Part>
      <Part title="Limits">
        <p>{limits.filter(Boolean).join(" · ")}</p>
      </Part>
      <Part title="Agent">
        <p className="wrap-anywhere">{agent.filter(Boolean).join(" · ")}</p>
      </Part>
      {plan.notices.length > 0 && (
        <div className="grid gap-2 p-3">
          {plan.notices.map((notice) => (
            <Notice key={notice}>{notice}</Notice>
          ))}
        </div>
      )}
    </>
  );
}

interface PlanPreviewProps {
  takesPrd: boolean;
  plan: RunPlan | undefined;
  error: { message: string } | null;
  isUpdating: boolean;
  children: ReactNode;
}

export function PlanPreview({ takesPrd, plan, error, isUpdating, children }: PlanPreviewProps) {
  const nothingYet = isUpdating ? (
    <LoadingState />
  ) : (
    <EmptyState
      icon={ListOrdered}
      title={takesPrd ? "Pick or paste a PRD" : "Write the request"}
      description={`${takesPrd ? "Its order," : "The run’s"} checks and limits appear here before anything runs.`}
    />
  );
  return (
    <Section title="Plan" actions={isUpdating && <span className="text-muted-foreground text-xs">Updating…</span>}>
      <Card className="divide-y" aria-busy={isUpdating}>
        {error ? (
          <div className="p-3">
            <FormError error={error} />
          </div>
        ) : plan ? (
          <Plan plan={plan} takesPrd={takesPrd} />
        ) : (
          nothingYet
        )}
        <div className="sticky bottom-0 rounded-b-[inherit] bg-card p-3">{children}</div>
      </Card>
    </Section>
  );
}
