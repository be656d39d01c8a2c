import fc from "fast-check";
import { expect, test } from "vitest";
import { wakeAt } from "@/core/engine/limits";
import { Ledger, reservedUsd } from "@/core/money/ledger";
import { CoolDowns } from "@/core/quota/cool-downs";
import { isAtRest } from "@/core/statuses";
import { graphs } from "../core/random-play";
import { Simulation } from "../core/simulation";

const DUST = 1e-5;
const dollars = (most) => fc.integer({ min: 1, max: most * 100 }).map((cents) => cents / 100);

const runs = fc.array(
  fc.tuple(
    graphs,
    fc.record({
      parallel: fc.integer({ min: 1, max: 6 }),
      maxCostUsd: dollars(40),
      maxStoryCostUsd: fc.option(dollars(6), { freq: 2 }),
      profile: fc.constantFrom("key", "key", "key", "plan"),
      fallbackProfiles: fc.constantFrom([], ["spare"], ["plan"]),
    }),
  ),
  { minLength: 1, maxLength: 3 },
);

/** Several runs of one project, whose agents each want some money and are ended at what they were given. */
function play(recipes, monthlyUsd, seed) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 1_000 });
  let turn = 0;
  const roll = (sides) => rolls[turn++ % rolls.length] % sides;
  const shared = {
    ledger: new Ledger(monthlyUsd, 0, 0),
    coolDowns: new CoolDowns(),
    billingOf: (profile) => (profile === "plan" ? "subscription" : "api"),
  };
  const all = recipes.map(([stories, settings], index) => {
    const run = Object.assign(new Simulation(stories, settings), shared);
    run.state.id = `run${index}`;
    return run;
  });
  const committed = ({ state }) => (state.costUsd ?? 0) + reservedUsd(state);
  let [billedUsd, now] = [0, 1_000];

  function end(run, job) {
    if (roll(10) === 0)
      return run.endIteration(job.id, { failure: { kind: "quota", message: "No", resetsAt: now + 9_000 } });
    const wanted = (1 + roll(300)) / 100;
    const costUsd = Math.min(wanted, job.reservedUsd ?? wanted);
    if (job.route.payer.billing === "api") billedUsd += costUsd;
    const failure = costUsd < wanted ? { kind: "budget", message: "Spent", resetsAt: null } : null;
    return run.endIteration(job.id, { costUsd, failure, promised: roll(3) > 0 });
  }

  for (let step = 0; ; step++) {
    expect(step, "every run ends").toBeLessThan(3_000);
    for (const run of all) Object.assign(run, { now }).send({ type: "tick" });
    expect(all.reduce((sum, run) => sum + committed(run), 0)).toBeLessThanOrEqual((monthlyUsd ?? 1e9) + DUST);
    for (const run of all) {
      const { settings, jobs } = run.state;
      expect(committed(run)).toBeLessThanOrEqual(settings.maxCostUsd + DUST);
      for (const job of jobs.filter(({ route }) => route?.payer.billing === "api")) {
        expect(job.reservedUsd).toBeGreaterThan(0);
        expect((run.story(job.storyKey).costUsd ?? 0) + job.reservedUsd).toBeLessThanOrEqual(
          (settings.maxStoryCostUsd ?? 1e9) + DUST,
        );
      }
      const cooling = ({ route }) => (shared.coolDowns.find(route.payer.key)?.until ?? 0) > now;
      expect(jobs.filter((job) => job.startedAt === null && cooling(job))).toEqual([]);
    }
    if (all.every(({ state }) => isAtRest(state.status))) break;
    const busy = all.flatMap((run) => run.state.jobs.map((job) => [run, job]));
    if (busy.length === 0) {
      // A run that has just freed money is seen by those before it on the next round.
      const timers = all.flatMap(({ state }) => wakeAt(state) ?? []);
      now = timers.length > 0 ? Math.min(...timers) : now;
      continue;
    }
    const [run, job] = busy[roll(busy.length)];
    now += 1 + roll(1_000);
    if (job.startedAt === null) run.send({ type: "claimed", jobId: job.id, conflicts: [] });
    else end(run, job);
  }

  expect(shared.ledger.spentUsd(now)).toBeCloseTo(billedUsd, 6);
  expect(shared.ledger.reservedUsd()).toBe(0);
  for (const { state } of all) {
    expect(state.stories.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0)).toBeCloseTo(state.costUsd ?? 0, 6);
    // Nothing stops for money while any of that money is left.
    if (state.reason?.code === "cost_limit") expect(state.costUsd).toBeCloseTo(state.settings.maxCostUsd, 4);
    if (state.reason?.code === "monthly_budget") expect(billedUsd).toBeCloseTo(monthlyUsd, 4);
  }
  return all.map(({ state }) => state.reason?.code ?? state.status);
}

test("parallel iterations and runs never overshoot a budget together, never strand its rest, and count each cost once", () => {
  const endings = new Set();
  const holds = (...given) => void play(...given).map((code) => endings.add(code));
  fc.assert(fc.property(runs, fc.option(dollars(60), { freq: 3 }), fc.nat(), holds), { seed: 8, numRuns: 200 });
  expect([...endings].sort()).toEqual(["completed", "cost_limit", "monthly_budget", "stories_failed"]);
});
