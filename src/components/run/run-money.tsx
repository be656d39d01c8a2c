import { useQuery } from "@tanstack/react-query";
import { Coins, TriangleAlert } from "lucide-react";
import { describeBill } from "@/components/agents/bill-line";
import { describeTokens } from "@/components/story/describe-tokens";
import { formatCost } from "@/core/format";
import { explainSpend, isNearLimit } from "@/core/money/spend";
import { hasEnded } from "@/core/statuses";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";
import { useRun } from "./run-context";

function Line({ isWarning, children }: { isWarning?: boolean; children: string }) {
  const Icon = isWarning ? TriangleAlert : Coins;
  return (
    <p
      className={cn(
        "wrap-anywhere flex gap-1.5 px-4 pb-2.5 text-xs md:px-6",
        isWarning ? "text-status-attention" : "text-muted-foreground",
      )}
    >
      <Icon className="mt-px size-3.5 shrink-0" />
      {children}
    </p>
  );
}

/** What the run bills, what its cost leaves out, and which budgets it nears. */
export function RunMoney() {
  const { run, settings } = useRun();
  const { route, spend, costUsd, projectId } = run;
  const isOpen = !hasEnded(run.status);
  const month = useQuery(
    useTRPC().money.budget.queryOptions({ projectId }, { enabled: isOpen && Boolean(costUsd) }),
  ).data;
  const tokens = describeTokens([spend.tokens]);
  const facts = [
    route?.isFallback && `On its fallback, ${route.profile}, until the limit ends.`,
    route && route.billing !== "none" && `${describeBill(route)}.`,
    tokens && `Tokens: ${tokens}.`,
    ...explainSpend(spend),
  ].filter(Boolean);
  const warnings = [
    isNearLimit(costUsd, settings.maxCostUsd) &&
      `The run has spent ${formatCost(costUsd)} of its ${formatCost(settings.maxCostUsd)}.`,
    month &&
      isNearLimit(month.spentUsd, month.limitUsd) &&
      `This month the project has spent ${formatCost(month.spentUsd)} of its ${formatCost(month.limitUsd)}.`,
  ].filter(Boolean);
  return (
    <>
      {facts.length > 0 && <Line>{facts.join(" ")}</Line>}
      {isOpen && warnings.length > 0 && <Line isWarning>{warnings.join(" ")}</Line>}
    </>
  );
}
