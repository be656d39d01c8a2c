import { formatCost } from "@/core/format";
import type { JobEvidence } from "@/server/evidence/job-evidence";

/** Null for a job that is no iteration, or has nothing to tell. */
export function describeCost({ iteration }: JobEvidence): string | null {
  if (!iteration?.outcome) return null;
  const { costUsd, subscriptionUsd, isEstimate, isPartial, billing, usage } = iteration;
  const mark = (usd: number) => `${formatCost(usd)}${isEstimate ? " (estimated)" : ""}`;
  if (billing === "subscription")
    return subscriptionUsd ? `subscription, worth ${mark(subscriptionUsd)}` : "subscription";
  if (costUsd !== null) return `${isPartial ? "at least " : ""}${mark(costUsd)}`;
  return usage || isPartial || (billing === "api" && iteration.outcome !== "fault") ? "cost unknown" : null;
}
