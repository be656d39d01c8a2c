import { describe, expect, test } from "vitest";
import { wakeAt } from "@/core/engine/limits";
import { Simulation, story } from "./simulation";

const start = (settings, stories = [story("A")], once = false) =>
  new Simulation(stories, settings, once).send({ type: "tick" });
const steps = (simulation) => simulation.jobs("checks").map(({ step }) => step);
const HOOKS = { hookOnStart: ["a"], hookOnComplete: ["b"], hookOnFailure: ["c"] };

describe("hooks", () => {
  test("none runs for a PRD that is done, with --once, or when they are switched off", () => {
    expect(start(HOOKS, [story("A", { passes: true })]).state).toMatchObject({ status: "completed", jobCount: 0 });
    expect(start(HOOKS, [story("A")], true).iterate("A").state).toMatchObject({ status: "completed", jobCount: 1 });
    expect(start({ ...HOOKS, hooksEnabled: false }).iterate("A").state.jobCount).toBe(1);
  });

  test("onFailure outlives the time limit, runs once, and sets no timer", () => {
    const simulation = start({ ...HOOKS, maxRuntimeMs: 1_000 })
      .check(null)
      .begin("A")
      .wait();
    simulation.iterate("A", { end: "cancelled" });
    expect(steps(simulation)).toEqual(["onFailure"]);
    simulation.send({ type: "claimed", jobId: simulation.jobs("checks")[0].id, conflicts: [] });
    expect([simulation.state.status, wakeAt(simulation.state)]).toEqual(["running", null]);
    expect(simulation.check(null).state).toMatchObject({ status: "stopped", reason: { code: "time_limit" }, jobs: [] });
  });

  test("a person's stop is no failure, and an abort ends a closing hook", () => {
    const stopped = start(HOOKS).check(null).begin("A").send({ type: "stop" }).iterate("A", { promised: false });
    expect(stopped.state).toMatchObject({ status: "stopped", jobs: [] });
    const closing = start(HOOKS).check(null).iterate("A");
    expect(steps(closing)).toEqual(["onComplete"]);
    expect(closing.send({ type: "abort" }).state).toMatchObject({ status: "completed", jobs: [] });
  });
});

describe("approval after each iteration", () => {
  test("holds unfinished work and claims alike, while other stories go on", () => {
    const simulation = start({ approval: "iteration" }, [story("A"), story("B")]).iterate("A", { promised: false });
    expect(simulation.story("A").hold).toEqual({ kind: "approval", of: "iteration" });
    expect(simulation.jobs("iteration").map(({ storyKey }) => storyKey)).toEqual(["B"]);
    simulation.send({ type: "approve", storyKey: "A" }).iterate("A");
    expect(simulation.story("A").hold).toEqual({ kind: "approval", of: "claim" });
    expect(simulation.send({ type: "approve", storyKey: "A" }).story("A").status).toBe("done");
  });
});

test("an agent's reason to stop is told with --once too", () => {
  const simulation = start({}, [story("A")], true);
  simulation.iterate("A", { promised: false, snapshot: { ...simulation.snapshot(), stop: "No database" } });
  expect(simulation.state.reason.text).toBe("The agent on A stopped it: No database");
});

describe("notes", () => {
  const note = (fields) => ({ type: "steer", text: "Mind the gap", storyKey: null, interrupts: false, ...fields });

  test("one for the next iteration leaves the running one alone, until it is withdrawn", () => {
    const simulation = start({}).begin("A").send(note()).iterate("A", { promised: false });
    expect(simulation.state.steering[0].deliveries).toBe(0);
    expect(simulation.begin("A").state.steering[0].receipts).toMatchObject([{ storyKey: "A", iteration: 2 }]);
    expect(simulation.send({ type: "withdrawNote", id: 1 }).state.steering).toEqual([]);
  });

  test("one that interrupts a review sends the story back to its agent", () => {
    const simulation = start({ review: true })
      .iterate("A")
      .begin("A")
      .send(note({ interrupts: true }));
    expect(simulation.iterate("A", { end: "cancelled" }).jobs("iteration")).toMatchObject([{ step: "implement" }]);
  });

  test.each(["A", null])("one that interrupts %s takes a story out of the checks, with its work", (storyKey) => {
    const simulation = start({ checks: [{ command: "test" }] })
      .check(null)
      .iterate("A");
    const { work } = simulation.story("A");
    simulation.send(note({ storyKey, interrupts: true }));
    expect(simulation.state.queue).toEqual([]);
    expect(simulation.story("A")).toMatchObject({ status: "pending", work });
  });
});
