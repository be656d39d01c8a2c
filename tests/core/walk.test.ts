import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UserError } from "@/core/errors";
import { bindWorkflow } from "@/core/workflow/bind";
import { standingStory } from "@/core/workflow/standing-story";
import { yamlOf } from "../workflow/fixtures";
import { anySettings, play } from "./random-play";
import { builtIn, readWorkflow, Simulation } from "./simulation";

const [OK, ERROR] = ["no-route-ok", "no-route-error"];
const CHECKED = { checks: [{ command: "test" }] };

function simulate(found, settings = {}, switches = []) {
  const workflow = bindWorkflow(found, { options: {}, switches });
  const all = { ...settings, parallel: 1, maxIterations: settings.maxIterations ?? 40 };
  return new Simulation([standingStory(workflow, "Do it")], all, false, workflow);
}

/** A run whose base has passed the checks. `step` ends an iteration with these events, such as "loop-route b". */
function walk(steps, settings = CHECKED, switches = []) {
  const run = simulate(steps.steps ? steps : readWorkflow(yamlOf(steps)), settings, switches).send({ type: "tick" });
  if (settings.checks) run.check(null, settings.redBase ? ["test"] : []);
  function step({ emits = [], files = {}, changes = false, ...fields } = {}) {
    const events = emits.map((text) => ({ event: text.split(" ")[0], body: text.split(" ").slice(1).join(" ") }));
    const same = { progressed: false, digest: run.story("TASK").work?.digest ?? null };
    const listed = Object.entries(files).map(([path, text]) => ({ path, text }));
    return run.iterate("TASK", {
      promised: false,
      events,
      files: listed,
      snapshot: run.snapshot(changes ? {} : same),
      ...fields,
    });
  }
  return { run, step, at: () => `${run.story("TASK").step} ${run.story("TASK").status}` };
}

describe("a standing story", () => {
  test("follows the last loop event, else the fallback, and ignores a route to nowhere", () => {
    const { run, step, at } = walk({ a: ["b"], b: ["c"], c: [OK] });
    step({ emits: ["loop-stop:error", "loop-continue", "note x"] });
    expect(at()).toBe("a pending");
    step({ emits: ["loop-route c", "loop-route nowhere"] });
    expect(at()).toBe("c pending");
    step({ promised: true, emits: ["loop-route b"] });
    step({ promised: true });
    expect(at()).toBe("c pending");
    step();
    expect(run.state).toMatchObject({ status: "completed", iterations: 5, head: "base" });
  });

  test("ignores the events of an iteration that failed, and fails the run with the agent's summary", () => {
    const { run, step, at } = walk({ a: [ERROR] });
    step({ emits: ["loop-stop:ok"], exitCode: 1 });
    expect(at()).toBe("a pending");
    step({ emits: ["loop-stop:error no database"] });
    expect(run.state).toMatchObject({ status: "failed", reason: { text: expect.stringContaining("no database") } });
  });

  test("carries work that fails the checks along its route, but does not stop on it", () => {
    const { run, step, at } = walk({ red: ["look"], look: ["green", "Look.", { kind: "read" }], green: [OK] });
    step({ changes: true }).check("TASK", ["test"]);
    expect([at(), run.state.head]).toEqual(["look pending", "base"]);
    step({ emits: ["loop-stop:ok"] }).check("TASK", ["test"], "another");
    expect(at()).toBe("red pending");
    step();
    step();
    expect([at(), run.story("TASK").failure.kind]).toEqual(["green pending", "checks"]);
    step({ changes: true }).check("TASK");
    expect(run.state.status).toBe("completed");
    expect(run.story("TASK")).toMatchObject({ proof: "verified", commit: run.state.head });
  });

  test("does not stop while a check that was red on the base has never passed", () => {
    const { run, step, at } = walk({ a: [OK] }, { ...CHECKED, redBase: "repair" });
    step({ changes: true }).check("TASK", ["test"]);
    expect([at(), run.story("TASK").failure.summary]).toEqual(["a pending", "These checks still fail: test."]);
    step({ changes: true }).check("TASK");
    expect(run.state.status).toBe("completed");
  });

  test("obeys transition-guards of the newer dialect", () => {
    const guards = {
      "stop-ok": [
        { type: "file_exists", path: "a", "on-fail": "route", route: "b" },
        { type: "file_not_contains", path: "a", literal: "broken", "on-fail": "error", summary: "It is broken." },
      ],
    };
    const { run, step, at } = walk({ a: [OK, "Work.", { "transition-guards": guards }], b: ["a"] });
    step();
    expect([at(), run.story("TASK").walk.note]).toEqual(["b pending", "a does not exist."]);
    step();
    step({ files: { a: "broken" } });
    expect(run.state.reason.text).toContain("It is broken.");
  });

  test("has the run's limit of iterations, not a story's", () => {
    const { run, step } = walk({ a: ["a"] }, { maxIterations: 8, maxStoryIterations: 2 });
    for (let count = 0; count < 8; count++) step();
    expect(run.state).toMatchObject({ status: "stopped", reason: { code: "iteration_limit" } });
  });

  test("waits for a person after a step that needs approval", () => {
    const { run, step, at } = walk({ a: ["b", "Work.", { approval: true }], b: [OK] });
    step();
    expect(at()).toBe("a needs_attention");
    run.send({ type: "approve", storyKey: "TASK" });
    expect(at()).toBe("b pending");
  });

  test("does not leave such a step unapproved by way of failing checks", () => {
    const guards = [{ type: "checks_pass", to: ["a"], route: "b" }];
    const { step, at } = walk({ a: ["a", "Work.", { approval: true, guards }], b: [OK] });
    step({ changes: true });
    expect(at()).toBe("a needs_attention");
  });

  test("does not stop before a step that it was started at", () => {
    const { run, step } = walk({ a: ["a"] });
    run.story("TASK").walk.stopBefore = "a";
    step();
    expect(run.state.status).toBe("running");
  });

  test("takes a person's route after the iteration under way, and is done only through the checks", () => {
    const { run, step, at } = walk({ a: [OK], b: ["b"] });
    run.begin("TASK").send({ type: "chooseRoute", storyKey: "TASK", route: "b" });
    expect(at()).toBe("a running");
    step({ changes: true }).check("TASK", ["test"]);
    expect(at()).toBe("b pending");
    run.send({ type: "chooseRoute", storyKey: "TASK", route: OK }).check("TASK", ["test"], "again");
    expect(at()).toBe("b pending");
  });

  test("in interactive phases talks through research and planning, and then asks nobody", () => {
    const { run, step, at } = walk(builtIn("phases"), CHECKED, ["--interactive"]);
    const files = { "RESEARCH.md": "", "PLAN.md": "", "PROGRESS.md": "- [ ] a" };
    for (const phase of ["research", "plan"]) {
      step({ files, finalMessage: "Here is what I have." });
      expect(at()).toBe(`${phase} needs_attention`);
      run.send({ type: "answer", storyKey: "TASK", text: "Go on", files: [] });
      step({ files, promised: true });
    }
    step({ files, finalMessage: "Here is what I have." });
    expect(at()).toBe("exec pending");
  });

  test("gives a step its own profile", () => {
    const { run, step } = walk({ a: ["b"], b: [OK, "Work.", { profile: "strong" }] });
    const profile = () => run.jobs("iteration")[0].route.profile;
    expect(profile()).toBeNull();
    step();
    expect(profile()).toBe("strong");
  });

  test("in phases enters no phase without its files, and stops before exec only once", () => {
    const { run, step, at } = walk(builtIn("phases"), CHECKED, ["--no-execute"]);
    const files = (progress) => ({ "RESEARCH.md": "", "PLAN.md": "", "PROGRESS.md": progress });
    step();
    expect([at(), run.story("TASK").walk.note]).toEqual([
      "research pending",
      expect.stringContaining("without RESEARCH.md"),
    ]);
    step({ files: files("") });
    step({ files: files("- [x] a") });
    expect(at()).toBe("plan pending");
    step({ files: files("- [ ] a") });
    expect(run.state).toMatchObject({ status: "stopped", reason: { code: "stop_before" } });
    run.send({ type: "resume" });
    step({ files: files("- [x] a") });
    step({ files: files("- [x] a — Issue: slow") });
    expect([at(), run.state.status]).toEqual(["exec pending", "running"]);
  });
});

const IDS = ["a", "b", "c"];
const routes = fc.constantFrom(...IDS, ...IDS, OK, ERROR);
const guards = fc.record({
  type: fc.constantFrom("checks_pass", "file_exists", "no_open_box"),
  path: fc.constant("f"),
  route: routes,
});
const steps = fc.tuple(
  routes,
  fc.constant("Work."),
  fc.record({
    kind: fc.constantFrom("work", "work", "read"),
    approval: fc.constantFrom(false, false, false, true),
    is_interactive: fc.constantFrom(false, false, false, true),
    requires: fc.constantFrom([], ["f"]),
    guards: fc.array(guards, { maxLength: 2 }),
  }),
);
const workflows = fc
  .record({ a: steps, b: steps, c: steps })
  .map((all) => readWorkflow(yamlOf(all, { main_branch: { resolve: "c" } })));

function stepResult(_job, { pick }) {
  const event = pick(["loop-continue", "loop-route", "loop-route", "loop-stop:ok", "note", "note", "note"]);
  const files = pick([[], [{ path: "f", text: "- [ ] a" }], [{ path: "f", text: "- [x] a" }]]);
  return { promised: false, events: [{ event, body: pick([...IDS, "nowhere"]) }], files };
}

function chooseRoute(simulation, { pick }) {
  try {
    simulation.send({ type: "chooseRoute", storyKey: pick(simulation.state.stories).key, route: pick([...IDS, OK]) });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

test.each([0, 12])(
  "any workflow ends, lands only checked commits and stops ok only on one (%i controls)",
  (meddling) => {
    const endings = new Set();
    function run(workflow, settings, seed) {
      const simulation = simulate(workflow, settings);
      const passed = play(simulation, seed, { meddling, alsoMeddle: chooseRoute, stepResult });
      const { status, head, stories } = simulation.state;
      endings.add(status);
      for (const { step } of stories) expect(IDS).toContain(step);
      if (status !== "completed" || stories[0].proof !== "verified" || stories.length > 1) return;
      expect(passed).toContain(head);
      expect(stories[0].work?.digest ?? null).toBeNull();
    }
    fc.assert(fc.property(workflows, anySettings, fc.nat(), run), { seed: 4 + meddling, numRuns: 200 });
    expect([...endings]).toEqual(expect.arrayContaining(["completed", "failed", "stopped", "needs_attention"]));
  },
);
