import type { TokenUsage } from "@/core/agents/events";
import { sumUsage, totalTokens } from "@/core/agents/spending";

export const formatTokens = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

/** Null where no agent reported any. */
export function describeTokens(usages: (TokenUsage | null | undefined)[]): string | null {
  const sum = sumUsage(usages.flatMap((usage) => usage ?? []));
  if (totalTokens(sum) === 0) return null;
  const kinds = { fresh: sum.fresh, "cache read": sum.cacheRead, "cache write": sum.cacheWrite, output: sum.output };
  return Object.entries(kinds)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => `${formatTokens(count)} ${kind}`)
    .join(" · ");
}
