import { z } from "zod";
import { type TokenUsage, tokenUsageSchema } from "./events";

/** Dollars for one token of each kind. */
export type TokenPrices = Record<keyof TokenUsage, number>;

export const MAX_METERED_MODELS = 20;

/** What one iteration used. Null is unknown, never zero. */
export const spendingSchema = z.object({
  usage: tokenUsageSchema.nullable(),
  costUsd: z.number().min(0).nullable(),
  /** "agent": its own figure, whole. "estimate": some or all of it is tokens times prices. */
  costSource: z.enum(["agent", "estimate"]).nullable(),
  /** The tokens that passed the key gateway, by the model that answered. They are part of `usage`. */
  models: z.array(z.object({ model: z.string().max(200), usage: tokenUsageSchema })).max(MAX_METERED_MODELS),
  /** What really signed the agent in. A worker's login may be either. */
  billing: z.enum(["api_key", "subscription"]).nullable(),
});
export type Spending = z.infer<typeof spendingSchema>;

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

export function costOf(usage: TokenUsage, prices: TokenPrices): number {
  return totalTokens(combineUsage(usage, prices, (tokens, price) => tokens * price));
}
