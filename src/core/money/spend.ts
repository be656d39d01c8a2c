import type { TokenUsage } from "../agents/events";
import { NO_TOKENS, type Spending, sumUsage } from "../agents/spending";
import { formatCost, pluralise } from "../format";
import type { Billing } from "../profiles/route";

/** All that is known of some iterations' use, besides the dollars that count against limits. */
export interface Spend {
  tokens: TokenUsage;
  /** The part of the counted dollars that is tokens times a price. */
  estimatedUsd: number;
  /** What the use of subscriptions would have cost by the token. Null: there was none that is priced. */
  subscriptionUsd: number | null;
  subscriptionIterations: number;
  /** Iterations whose cost nobody knows, or knows in full. */
  unpriced: number;
}

/** What qualifies a figure in dollars. */
export type SpendNotes = Omit<Spend, "tokens">;

export const NO_SPEND: Spend = {
  tokens: NO_TOKENS,
  estimatedUsd: 0,
  subscriptionUsd: null,
  subscriptionIterations: 0,
  unpriced: 0,
};

/** What one iteration used. */
export interface Charge {
  usage: TokenUsage | null;
  /** What counts against limits. Null: unknown. */
  costUsd: number | null;
  isEstimate: boolean;
  /** `costUsd` is only the part that is known. */
  isPartial: boolean;
  isSubscription: boolean;
  subscriptionUsd: number | null;
}

export type Reported = Pick<Spending, "costUsd"> & Partial<Spending>;

/** The worker's word on what was billed goes before what was expected. */
export function chargeOf(reported: Reported, expected: Billing): Charge {
  const { usage = null, costUsd, costSource, billing, isPartial = false } = reported;
  const isSubscription = (billing ?? expected) === "subscription";
  const isEstimate = costSource === "estimate";
  return isSubscription
    ? { usage, costUsd: 0, isEstimate, isPartial: false, isSubscription, subscriptionUsd: costUsd }
    : { usage, costUsd, isEstimate, isPartial, isSubscription, subscriptionUsd: null };
}

/** Unknown plus unknown stays unknown. */
export function addUsd(a: number | null, b: number | null): number | null {
  return a === null && b === null ? null : (a ?? 0) + (b ?? 0);
}

export function addCharge(
  spend: Spend,
  { usage, costUsd, isEstimate, isPartial, isSubscription, subscriptionUsd }: Charge,
): Spend {
  return {
    tokens: usage ? sumUsage([spend.tokens, usage]) : spend.tokens,
    estimatedUsd: spend.estimatedUsd + (isEstimate ? (costUsd ?? 0) : 0),
    subscriptionUsd: addUsd(spend.subscriptionUsd, subscriptionUsd),
    subscriptionIterations: spend.subscriptionIterations + Number(isSubscription),
    unpriced: spend.unpriced + Number(costUsd === null || isPartial),
  };
}

/** "$1.20"; "~$1.20" if any of it is estimated; "$1.20+" if some is unknown. */
export function formatSpend(
  costUsd: number | null,
  { estimatedUsd, unpriced }: Pick<SpendNotes, "estimatedUsd" | "unpriced">,
): string {
  if (costUsd === null || (costUsd === 0 && unpriced > 0)) return formatCost(null);
  return `${estimatedUsd > 0 ? "~" : ""}${formatCost(costUsd)}${unpriced > 0 ? "+" : ""}`;
}

/** What a reader has to know about that figure, in sentences. */
export function explainSpend({
  estimatedUsd,
  subscriptionUsd,
  subscriptionIterations,
  unpriced,
}: SpendNotes): string[] {
  const worth = subscriptionUsd === null ? "" : `, worth ${formatCost(subscriptionUsd)} by the token`;
  return [
    estimatedUsd > 0 && `${formatCost(estimatedUsd)} is estimated from tokens and prices.`,
    subscriptionIterations > 0 &&
      `${pluralise(subscriptionIterations, "iteration")} ran on a subscription${worth}, which no limit counts.`,
    unpriced > 0 &&
      `The full cost of ${pluralise(unpriced, "iteration")} is unknown, so a cost limit cannot bind there.`,
  ].filter((text) => text !== false);
}

export const WARNING_SHARE = 0.8;

export function isNearLimit(spentUsd: number | null, limitUsd: number | null): boolean {
  return limitUsd !== null && (spentUsd ?? 0) >= WARNING_SHARE * limitUsd;
}
