import { formatCost } from "../format";
import { describeRoute } from "../profiles/route";
import { grant, isOverdrawn, isOverStoryBudget } from "./budget";
import type { Draft } from "./draft";
import { handleFault } from "./faults";
import { currentChoice, findRoute, type Routing } from "./routing";
import type { ActiveJob, HeldBack, StoryState } from "./state";

/** What passes by itself goes before what ends the run, and the earlier before the later. */
function holdBack({ run }: Draft, next: HeldBack): void {
  const rank = ({ isFinal, until }: HeldBack) => (isFinal ? Number.POSITIVE_INFINITY : (until ?? Number.MAX_VALUE));
  const last = run.heldBack;
  const payers = [...new Set([...(last?.payers ?? []), ...next.payers])];
  run.heldBack = { ...(last && rank(last) <= rank(next) ? last : next), payers };
}

function waitForQuota(draft: Draft, { cooling }: Extract<Routing, { cooling: unknown }>): void {
  for (const { route, coolDown } of cooling) {
    const { label, key } = route.payer;
    const text = `${label.charAt(0).toUpperCase()}${label.slice(1)} ${coolDown.text}`;
    holdBack(draft, { reason: { code: "quota", text }, until: coolDown.until, isFinal: false, payers: [key] });
  }
}

function failOverBudget(draft: Draft, { key }: StoryState): void {
  const limit = formatCost(draft.run.settings.maxStoryCostUsd);
  const detail = `It reached its cost limit of ${limit}. Its work is kept: raise that limit, then retry it.`;
  draft.update(key, { status: "failed", detail, endedAt: draft.world.now });
  draft.record("story.failed", `${key} failed. ${detail}`, key);
}

/**
 * Queues the story's next iteration with its route and its money, or notes what holds it back.
 * `slots` is how many iterations could start now, this one included.
 */
export function dispatch(draft: Draft, story: StoryState, slots: number): boolean {
  const { run, world } = draft;
  const routing = findRoute(run, world, story, story.step);
  if ("problem" in routing) {
    handleFault(draft, story.key, { ask: "not_signed_in", message: routing.problem });
    return false;
  }
  if ("cooling" in routing) {
    waitForQuota(draft, routing);
    return false;
  }
  const { route } = routing;
  const job = { kind: "iteration", storyKey: story.key, step: story.step, commit: null, route } as const;
  if (route.payer.billing === "subscription") {
    draft.enqueue({ ...job, checks: [] });
    return true;
  }
  if (isOverStoryBudget(draft, story)) {
    failOverBudget(draft, story);
    return false;
  }
  const granted = grant(draft, story, slots);
  if ("usd" in granted) {
    // Without a key nothing can be metered, so nothing is set aside, and parallel commands never wait for each other.
    draft.enqueue({ ...job, checks: [], ...(route.payer.billing === "api" && { reservedUsd: granted.usd }) });
    return true;
  }
  const text = "What is left of the project's monthly budget is set aside for iterations of its other runs.";
  const reason = "exhausted" in granted ? granted.exhausted : ({ code: "budget_reserved", text } as const);
  holdBack(draft, { reason, until: null, isFinal: "exhausted" in granted, payers: [] });
  return false;
}

/** Takes back queued iterations whose profile, credential or money is no longer what they were given. */
export function withdrawMisrouted(draft: Draft): void {
  const { run, world } = draft;
  const overdrawn = isOverdrawn(draft);
  draft.cancelJobs((job) => {
    if (job.startedAt !== null || !job.route || job.storyKey === null) return false;
    if (overdrawn && job.route.payer.billing !== "subscription") return true;
    return currentChoice(run, world, job, draft.story(job.storyKey)) === null;
  });
}

/** Says so when a run moves to a fallback, and when it is back. */
export function noteRoute(draft: Draft, { route, storyKey }: ActiveJob): void {
  const { run } = draft;
  if (!route) return;
  if (route.isFallback && (!run.route?.isFallback || run.route.profile !== route.profile)) {
    draft.record("agent.fell_back", `A limit was met, so the work goes on with ${describeRoute(route)}`, storyKey);
  } else if (!route.isFallback && run.route?.isFallback) {
    draft.record("agent.returned", `The work is back with ${describeRoute(route)}`, storyKey);
  }
  run.route = route;
}
