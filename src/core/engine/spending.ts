import type { AgentFailure } from "../agents/events";
import { formatCost } from "../format";
import { addCharge, addUsd, type Charge, chargeOf, isNearLimit, type Reported } from "../money/spend";
import type { Draft } from "./draft";
import type { ActiveJob } from "./state";

export function chargeFor(job: ActiveJob, reported: Reported): Charge {
  return chargeOf(reported, job.route?.payer.billing ?? "none");
}

function warnOfBudgets(draft: Draft, storyKey: string, addedUsd: number): void {
  const { run, world } = draft;
  const month = world.monthlyBudget;
  const budgets: [who: string, spentUsd: number, limitUsd: number | null, key: string | null][] = [
    [storyKey, draft.story(storyKey).costUsd ?? 0, run.settings.maxStoryCostUsd, storyKey],
    ["The run", run.costUsd ?? 0, run.settings.maxCostUsd, null],
    ["This month the project", (month?.offsetUsd ?? 0) + (run.costUsd ?? 0), month?.limitUsd ?? null, null],
  ];
  for (const [who, spentUsd, limitUsd, key] of budgets) {
    if (!isNearLimit(spentUsd, limitUsd) || isNearLimit(spentUsd - addedUsd, limitUsd)) continue;
    draft.record("budget.warning", `${who} has spent ${formatCost(spentUsd)} of ${formatCost(limitUsd)}`, key);
  }
}

/** Counts what an iteration used, once, whatever its outcome. */
export function bookIteration(
  draft: Draft,
  job: ActiveJob & { storyKey: string },
  event: Reported & { failure?: AgentFailure | null },
): void {
  const { run } = draft;
  const story = draft.story(job.storyKey);
  const { failure, costUsd, usage, isPartial } = event;
  // Turned away before its first reply, it used nothing.
  if (failure && failure.kind !== "other" && !costUsd && !usage && !isPartial) return;
  const charge = chargeFor(job, event);
  const payer = job.route?.payer;
  if (payer?.billing === "subscription" && !charge.isSubscription)
    run.meteredPayers = [...new Set([...run.meteredPayers, payer.key])];
  const wasAllKnown = run.spend.unpriced === 0;
  run.costUsd = addUsd(run.costUsd, charge.costUsd);
  run.spend = addCharge(run.spend, charge);
  draft.update(story.key, { costUsd: addUsd(story.costUsd, charge.costUsd), spend: addCharge(story.spend, charge) });
  if (wasAllKnown && run.spend.unpriced > 0)
    draft.record("budget.unbound", "An iteration's full cost is unknown, so the cost limit cannot bind", story.key);
  if (charge.costUsd === null) return;
  // One that its budget ended needed more than it got.
  run.dearestUsd = Math.max(run.dearestUsd, charge.costUsd * (failure?.kind === "budget" ? 2 : 1));
  warnOfBudgets(draft, story.key, charge.costUsd);
}
