import { expect, test } from "vitest";
import { nextPublish } from "@/core/engine/publishing";
import { standingStory } from "@/core/workflow/standing-story";
import { yamlOf } from "../workflow/fixtures";
import { readWorkflow, Simulation } from "./simulation";

const workflow = readWorkflow(yamlOf({ work: ["no-route-ok"], mend: ["work"] }, { main_branch: { resolve: "mend" } }));
const SETTINGS = { checks: [{ command: "test" }], parallel: 1, landOnMain: true, hookOnComplete: ["announce"] };

/** Its last iteration has landed. */
function landed() {
  const run = new Simulation([standingStory(workflow, "Do it")], SETTINGS, false, workflow).send({ type: "tick" });
  return run.check(null).iterate("TASK").check("TASK");
}

const report = (run, refusal = null) => run.send({ type: "published", commit: run.state.head, news: [], refusal });

test("a run completes, and calls onComplete, only once its head is pushed", () => {
  const run = landed();
  expect([run.state.status, run.state.jobs, nextPublish(run.state)]).toEqual(["running", [], run.state.head]);
  expect(report(run).state.jobs).toMatchObject([{ step: "onComplete" }]);
  expect(run.check(null).state.status).toBe("completed");
});

test("a main branch that moved during the last iteration calls for another", () => {
  const run = report(landed(), { text: "It has moved.", isMainAhead: true });
  expect(run.state.jobs).toMatchObject([{ kind: "iteration", step: "work" }]);
  expect(report(run.iterate("TASK").check("TASK")).check(null).state.status).toBe("completed");
});

test("any other refusal of the last push fails the run, and a resume pushes again with no agent", () => {
  const run = report(landed(), { text: "No access.", isMainAhead: false });
  expect(run.state).toMatchObject({ status: "failed", reason: { code: "not_published", text: "No access." } });
  run.send({ type: "resume" });
  expect([run.state.jobs, nextPublish(run.state)]).toEqual([[], run.state.head]);
});

test("an abort does not wait for the remote, and does not pass for completed", () => {
  const run = landed().send({ type: "abort" });
  expect([run.state.status, nextPublish(run.state)]).toEqual(["stopped", null]);
});
