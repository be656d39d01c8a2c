import type { TokenUsage } from "./events";
import { asCount } from "./json";
import type { Spending } from "./spending-schema";

/** Dollars for one token of each kind. */
export type TokenPrices = Record<keyof TokenUsage, number>;

export const MAX_METERED_MODELS = 20;

export type { Spending };

export const NO_TOKENS: TokenUsage = { fresh: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

export function combineUsage(a: TokenUsage, b: TokenUsage, combine: (a: number, b: number) => number): TokenUsage {
  return {
    fresh: combine(a.fresh, b.fresh),
    cacheRead: combine(a.cacheRead, b.cacheRead),
    cacheWrite: combine(a.cacheWrite, b.cacheWrite),
    output: combine(a.output, b.output),
  };
}

export function sumUsage(usages: TokenUsage[]): TokenUsage {
  return usages.reduce((sum, usage) => combineUsage(sum, usage, (a, b) => a + b), NO_TOKENS);
}

export function totalTokens({ fresh, cacheRead, cacheWrite, output }: TokenUsage): number {
  return fresh + cacheRead + cacheWrite + output;
}

/** The model that did most of the work. */
export function busiestModel(models: Spending["models"]): string | undefined {
  return models.toSorted((a, b) => totalTokens(b.usage) - totalTokens(a.usage))[0]?.model;
}

export function costOf(usage: TokenUsage, prices: TokenPrices): number {
  return totalTokens(combineUsage(usage, prices, (tokens, price) => tokens * price));
}

type Counts = Partial<Record<"input" | "cacheRead" | "cacheWrite" | "output", unknown>>;

/** From a report whose input count leaves the cache out. */
export function usageBesideCache({ input, cacheRead, cacheWrite, output }: Counts): TokenUsage {
  return {
    fresh: asCount(input),
    cacheRead: asCount(cacheRead),
    cacheWrite: asCount(cacheWrite),
    output: asCount(output),
  };
}

/** From a report whose input count includes the cache. */
export function usageIncludingCache(counts: Counts): TokenUsage {
  const usage = usageBesideCache(counts);
  return { ...usage, fresh: Math.max(0, usage.fresh - usage.cacheRead - usage.cacheWrite) };
}

export type Reported = Pick<Spending, "usage" | "costUsd">;

/**
 * One figure from the agent's report and the gateway's count. Both are of the same requests, so they are never added:
 * the agent's stands unless the gateway saw more, as it does of unreported subagents and of an agent that was ended.
 */
export function settle(
  reported: Reported,
  metered: TokenUsage | null,
  prices: TokenPrices | null,
): Pick<Spending, "usage" | "costUsd" | "costSource"> {
  const own = reported.usage ?? NO_TOKENS;
  const usage = metered && totalTokens(metered) > totalTokens(own) ? metered : (reported.usage ?? metered);
  if (!usage) return { usage, costUsd: null, costSource: null };
  // Agents state $0 for a model whose price they do not know.
  const ownCost = reported.costUsd === 0 && totalTokens(usage) > 0 ? null : reported.costUsd;
  if (ownCost === null) {
    const costUsd = prices ? costOf(usage, prices) : totalTokens(usage) === 0 ? 0 : null;
    return { usage, costUsd, costSource: costUsd === null ? null : "estimate" };
  }
  // A figure that came without tokens is for all of them.
  if (usage === reported.usage || (ownCost > 0 && totalTokens(own) === 0))
    return { usage, costUsd: ownCost, costSource: "agent" };
  // Without prices, the tokens that it left out cost what its own did on average.
  const rest = prices
    ? Math.max(0, costOf(usage, prices) - costOf(own, prices))
    : ownCost * (totalTokens(usage) / (totalTokens(own) || totalTokens(usage) || 1) - 1);
  return { usage, costUsd: ownCost + Math.max(0, rest), costSource: "estimate" };
}
