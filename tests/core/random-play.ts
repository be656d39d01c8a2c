import fc from "fast-check";
import { expect } from "vitest";
import { wakeAt } from "@/core/engine/limits";
import { nextPublish } from "@/core/engine/publishing";
import { UserError } from "@/core/errors";
import { isAtRest } from "@/core/statuses";
import { story, verdicts } from "./simulation";

export const graphs = fc
  .array(fc.record({ priority: fc.integer({ min: 1, max: 3 }), edges: fc.array(fc.nat(), { maxLength: 3 }) }), {
    minLength: 1,
    maxLength: 12,
    size: "max",
  })
  .map((nodes) =>
    nodes
      .map(({ priority, edges }, index) =>
        story(`S${index}`, {
          priority,
          dependsOn: index === 0 ? [] : [...new Set(edges.map((edge) => `S${edge % index}`))],
        }),
      )
      .reverse(),
  );

export const calmSettings = fc.record({
  parallel: fc.integer({ min: 1, max: 5 }),
  checks: fc.constantFrom([], [{ command: "test" }], [{ command: "test" }, { command: "advice", advisory: true }]),
  review: fc.boolean(),
});

const hooks = fc.constantFrom([], ["hook"]);

export const anySettings = fc
  .tuple(
    calmSettings,
    fc.record({
      maxIterations: fc.option(fc.integer({ min: 1, max: 30 })),
      maxCostUsd: fc.constantFrom(1, 50),
      maxRuntimeMs: fc.constantFrom(20_000, 10 ** 9),
      delayMs: fc.constantFrom(0, 0, 2_000),
      onFailure: fc.constantFrom("retry", "retry", "skip", "stop"),
      redBase: fc.constantFrom("ask", "repair"),
      approval: fc.constantFrom("never", "never", "never", "landing", "planning", "iteration"),
      hookOnStart: hooks,
      hookOnComplete: hooks,
      hookOnFailure: hooks,
      landOnMain: fc.boolean(),
    }),
  )
  .map(([calm, rest]) => ({ ...calm, ...rest }));

function dice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 1_500 });
  let next = 0;
  const roll = (sides) => rolls[next++ % rolls.length] % sides;
  return { roll, pick: (items) => items[roll(items.length)] };
}

function watchInvariants(simulation) {
  const passed = new Set();
  const landed = new Map();
  /** For a story that a person resets, and that may then land again. */
  simulation.forgetLanding = (key) => landed.delete(key);
  const jobIds = new Set();
  const approved = new Set();
  simulation.onState = (before, effects) => {
    const { state, commits } = simulation;
    for (const { action, storyKey } of effects) if (action === "story.approved") approved.add(storyKey);
    const landings = [];
    for (let commit = state.head; commit !== before.head; commit = commits.get(commit).parent) landings.unshift(commit);
    for (const commit of landings) {
      const { storyKey } = commits.get(commit);
      const { definition, walk } = simulation.story(storyKey);
      expect(landed.has(storyKey) && !walk, `${storyKey} landed twice`).toBe(false);
      for (const key of definition.dependsOn) {
        expect(landed.has(key) || before.stories.find((own) => own.key === key).status === "done").toBe(true);
      }
      if (state.settings.checks.length > 0 && !before.redChecks.includes("test")) expect(passed).toContain(commit);
      const isPersonsOwn = definition.reverts || definition.carriesEdits;
      if (["landing", "iteration"].includes(state.settings.approval) && !isPersonsOwn)
        expect(approved.delete(storyKey), `${storyKey} landed with no approval`).toBe(true);
      landed.set(storyKey, commit);
      if (definition.reverts) landed.delete(definition.reverts.key);
    }
    for (const { job } of effects.filter(({ type }) => type === "enqueue")) {
      expect(jobIds.has(job.id)).toBe(false);
      jobIds.add(job.id);
    }
    const iterations = state.jobs.filter(({ kind }) => kind === "iteration");
    expect(iterations.length).toBeLessThanOrEqual(state.settings.parallel);
    expect(new Set(iterations.map(({ storyKey }) => storyKey)).size).toBe(iterations.length);
    expect(state.iterations - state.chatTurns).toBeLessThanOrEqual(
      state.settings.maxIterations ?? Number.POSITIVE_INFINITY,
    );
    for (const own of state.stories) {
      expect(own.hold !== null).toBe(own.status === "needs_attention");
      // A standing story may stop with nothing of its own to land, and is then proven by the head.
      if (own.proof === "verified" && !own.walk) expect(passed).toContain(own.commit);
      if (own.status === "running") expect(iterations.some(({ storyKey }) => storyKey === own.key)).toBe(true);
    }
    if (isAtRest(state.status)) expect(state.jobs).toEqual([]);
  };
  return passed;
}

function endAnyJob(simulation, job, passed, random, stepResult) {
  const { roll, pick } = random;
  if (roll(12) === 0) {
    const code = pick(["interrupted", "interrupted", "workspace", "workspace", "setup", "sandbox", "hook"]);
    return simulation.send({ type: "faulted", jobId: job.id, code, message: "Trouble", snapshot: null });
  }
  if (job.kind === "checks" && job.step !== null) {
    const result = { name: "hook", advisory: false, outcome: roll(6) === 0 ? "failed" : "passed", tail: "" };
    return simulation.send({ type: "checksEnded", jobId: job.id, results: [result] });
  }
  if (job.kind === "checks") {
    const failing = job.checks.filter(() => roll(4) === 0);
    if (!failing.includes("test")) passed.add(job.commit);
    return simulation.endChecks(job.id, failing, pick(["one", "two"]));
  }
  if (job.step === "review")
    return simulation.endIteration(job.id, {
      finalMessage: pick([verdicts(true), verdicts(true), verdicts(false), "?"]),
    });
  const unusual = [
    { promised: false },
    { promised: false, snapshot: simulation.snapshot({ progressed: false }) },
    { exitCode: 1 },
    { end: "timeout" },
    { promised: false, events: [], finalMessage: "<question>Which?</question>" },
    { snapshot: { ...simulation.snapshot(), stop: "Stuck" } },
    { failure: { kind: pick(["quota", "outage", "login", "context"]), message: "No", resetsAt: null } },
    { snapshot: simulation.snapshot({ findings: ["deletes a test"] }) },
    { snapshot: simulation.snapshot({ digest: null }) },
  ];
  return simulation.endIteration(job.id, {
    costUsd: 0.1,
    ...stepResult?.(job, random),
    ...(roll(3) === 0 && pick(unusual)),
  });
}

function meddle(simulation, { pick }) {
  const { key: storyKey, status } = pick(simulation.state.stories);
  const { work } = simulation.snapshot();
  const types = [
    "pause",
    "stop",
    "abort",
    "resume",
    "resume",
    "retry",
    "skip",
    "markDone",
    "approve",
    "reject",
    "takeover",
  ];
  const events = [
    ...types.map((type) => ({ type, storyKey })),
    { type: "handback", storyKey, work, to: pick(["checks", "agent"]) },
    { type: "followUp", storyKey, text: "More" },
    { type: "answer", storyKey, text: "This", files: [] },
    { type: "steer", storyKey: pick([storyKey, null]), text: "Mind", interrupts: pick([true, false]) },
    ...(status === "done" ? [{ type: "revert", storyKey, work, redo: pick([true, false]) }] : []),
  ];
  try {
    simulation.send(pick(events));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

function publish(simulation, passed, { pick }) {
  const commit = nextPublish(simulation.state);
  if (simulation.state.settings.checks.length > 0) expect(passed).toContain(commit);
  const refusal = pick([null, null, { text: "Moved", isMainAhead: true }, { text: "No access", isMainAhead: false }]);
  simulation.send({ type: "published", commit, news: [], refusal });
}

/** Approves or answers, so that a run with many holds gets further than its first. */
function attend(simulation) {
  const { key: storyKey, hold } = simulation.state.stories.find(isWaiting);
  simulation.send({ type: hold.kind === "question" ? "answer" : "approve", storyKey, text: "This", files: [] });
}

const isWaiting = ({ hold }) => hold?.kind === "approval" || hold?.kind === "question";

/** Delivers events in a random order until the run is at rest. */
export function play(
  simulation,
  seed,
  { meddling = 0, alsoMeddle = null, afterEach = () => {}, stepResult = null } = {},
) {
  const random = dice(seed);
  const passed = watchInvariants(simulation);
  let meddlesLeft = meddling;
  simulation.clashes = () => random.roll(6) === 0;
  simulation.send({ type: "tick" });
  for (let step = 0; !isAtRest(simulation.state.status) || meddlesLeft > 0; step++) {
    expect(step, "the run ends").toBeLessThan(3_000);
    afterEach();
    simulation.now += random.roll(1_000);
    const job = random.pick(simulation.state.jobs);
    if (meddlesLeft > 0 && (isAtRest(simulation.state.status) || random.roll(6) === 0)) {
      meddlesLeft--;
      (alsoMeddle && random.roll(2) === 0 ? alsoMeddle : meddle)(simulation, random);
    } else if (nextPublish(simulation.state)) {
      publish(simulation, passed, random);
    } else if (!job) {
      expect(wakeAt(simulation.state), "a run with no job has a timer").not.toBeNull();
      simulation.wait();
    } else if (job.startedAt === null) simulation.send({ type: "claimed", jobId: job.id, conflicts: [] });
    else endAnyJob(simulation, job, passed, random, stepResult);
    if (simulation.state.stories.some(isWaiting) && random.roll(4) > 0) attend(simulation);
  }
  const { status, reason, stories } = simulation.state;
  if (status === "completed") {
    expect(stories.filter((own) => own.status !== "done" && own.status !== "skipped")).toEqual([]);
    expect(simulation.state.unpublished).toBeNull();
  } else if (status !== "paused") expect(reason.text).not.toBe("");
  return passed;
}
