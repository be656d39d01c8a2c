import type { TokenUsage } from "@/core/agents/events";
import { sumUsage, totalTokens } from "@/core/agents/spending";

export const formatTokens = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

/** Null where no agent reported any. */
export function describeTokens(usages: (TokenUsage | null | undefined)[]): string | null {
  const sum = sumUsage(usages.flatMap((usage) => usage ?? []));
  if (totalTokens(sum) === 0) return null;
  const [fresh, read, written, output] = [sum.fresh, sum.cacheRead, sum.cacheWrite, sum.output].map(formatTokens);
  return `${fresh} fresh · ${read} cache read · ${written} cache write · ${output} output`;
}
