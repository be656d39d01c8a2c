import { formatCost } from "../format";
import { reservedUsd } from "../money/ledger";
import type { Draft } from "./draft";
import type { Reason, StoryState } from "./state";

/** Sums of dollars differ from the exact figure by far less than this. */
const DUST_USD = 1e-6;
/** A month's budget is not handed out in smaller parts than this, unless less is left. */
const MIN_MONTHLY_SHARE_USD = 5;

/** A budget that several iterations draw on at once. */
interface Pot {
  leftUsd: number;
  reservedUsd: number;
  /** What one more iteration gets of that which is not reserved. */
  share(freeUsd: number): number;
  exhausted: Reason;
}

function potsOf({ run, world }: Draft, slots: number): Pot[] {
  const { maxCostUsd } = run.settings;
  const [spentUsd, ownUsd, month] = [run.costUsd ?? 0, reservedUsd(run), world.monthlyBudget];
  const own: Pot = {
    leftUsd: maxCostUsd - spentUsd,
    reservedUsd: ownUsd,
    share: (freeUsd) => freeUsd / slots,
    exhausted: { code: "cost_limit", text: `It reached its cost limit of ${formatCost(maxCostUsd)}.` },
  };
  if (!month) return [own];
  const text = `The project has spent its budget of ${formatCost(month.limitUsd)} for this month.`;
  const monthly: Pot = {
    leftUsd: month.limitUsd - month.offsetUsd - spentUsd,
    reservedUsd: ownUsd + month.reservedElsewhereUsd,
    // Half is left for the project's other runs.
    share: (freeUsd) => Math.max(freeUsd / (2 * slots), MIN_MONTHLY_SHARE_USD),
    exhausted: { code: "monthly_budget", text },
  };
  return [own, monthly];
}

function storyLeftUsd({ run }: Draft, story: StoryState): number {
  return (run.settings.maxStoryCostUsd ?? Number.POSITIVE_INFINITY) - (story.costUsd ?? 0);
}

export function isOverStoryBudget(draft: Draft, story: StoryState): boolean {
  return storyLeftUsd(draft, story) < DUST_USD;
}

export type Grant = { usd: number } | { exhausted: Reason } | { reserved: true };

/**
 * The most that one more iteration may spend, where `slots` could start now. All grants together fit into every budget.
 * Beside others it starts only if there is enough for an iteration like this run's dearest; alone, on whatever is left.
 */
export function grant(draft: Draft, story: StoryState, slots: number): Grant {
  const pots = potsOf(draft, slots);
  const exhausted = pots.find(({ leftUsd }) => leftUsd < DUST_USD)?.exhausted;
  if (exhausted) return { exhausted };
  let usd = storyLeftUsd(draft, story);
  const neededUsd = Math.max(Math.min(draft.run.dearestUsd, usd), DUST_USD);
  for (const pot of pots) {
    const freeUsd = pot.leftUsd - pot.reservedUsd;
    if (freeUsd < neededUsd && pot.reservedUsd > 0) return { reserved: true };
    usd = Math.min(usd, freeUsd, Math.max(pot.share(freeUsd), neededUsd));
  }
  return { usd };
}

/** More is reserved than is left, as after a limit was lowered or an iteration overshot. */
export function isOverdrawn(draft: Draft): boolean {
  return potsOf(draft, 1).some(({ leftUsd, reservedUsd }) => leftUsd < DUST_USD || reservedUsd > leftUsd + DUST_USD);
}
