import { needsOf } from "../fleet/needs";
import { choiceFor, namedChoice } from "../profiles/choice";
import { type Choice, isSameRoute, type Payer, type Route } from "../profiles/route";
import type { CoolDown } from "../quota/cool-downs";
import type { World } from "./events";
import type { ActiveJob, RunState, StoryState } from "./state";

export type Routing =
  | { route: Route; choice: Choice }
  /** Every profile that could do the work is at a limit. */
  | { cooling: { route: Route; coolDown: CoolDown }[] }
  | { problem: string };

/** The story's own profile, or while that is at a limit the first fallback that is not, and that a worker can run. */
export function findRoute(run: RunState, world: World, story: StoryState, step: string): Routing {
  const cooling = [];
  for (const choice of [choiceFor(run, story, step), ...run.settings.fallbackProfiles.map(namedChoice)]) {
    const isFallback = cooling.length > 0;
    const found = world.lookUp(choice);
    if ("problem" in found) {
      if (isFallback) continue;
      return found;
    }
    const payer: Payer = run.meteredPayers.includes(found.payer.key) ? { ...found.payer, billing: "api" } : found.payer;
    const route: Route = { ...found, payer, isFallback };
    if (isFallback && world.whyNoWorker(needsOf(run, { route })) !== null) continue;
    const coolDown = world.coolDown(route.payer.key);
    if (!coolDown || coolDown.until <= world.now) return { route, choice };
    cooling.push({ route, coolDown });
  }
  return { cooling };
}

/** What a queued iteration asks for; null if it would no longer be routed as it was. */
export function currentChoice(run: RunState, world: World, job: ActiveJob, story: StoryState): Choice | null {
  const routing = findRoute(run, world, story, job.step ?? story.step);
  return "route" in routing && job.route && isSameRoute(routing.route, job.route) ? routing.choice : null;
}
