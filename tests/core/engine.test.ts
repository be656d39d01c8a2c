import { describe, expect, test } from "vitest";
import { MAX_FAULTS } from "@/core/engine/faults";
import { plannedOrder } from "@/core/engine/order";
import { queuedJobs } from "@/core/engine/queue-order";
import { Simulation, story, verdicts } from "./simulation";

const CHECKED = { checks: [{ command: "test" }] };
const stories = (...keys) => keys.map((key) => story(key));
const start = (all, settings = {}, once = false) => new Simulation(all, settings, once).send({ type: "tick" });
const startChecked = (all, settings = {}) => start(all, { ...CHECKED, ...settings }).check(null);
const keysOf = (jobs) => jobs.map(({ storyKey }) => storyKey);
const ending = ({ state }) => [state.status, state.reason?.code];

describe("scheduling", () => {
  test("prefers priority, then the longest remaining chain, then the PRD's order", () => {
    const all = [
      story("lone"),
      story("chain"),
      story("next", { dependsOn: ["chain"] }),
      story("urgent", { priority: 0 }),
    ];
    const run = start(all);
    expect(keysOf(run.jobs("iteration"))).toEqual(["urgent", "chain", "lone"]);
    expect(plannedOrder(run.state).map(({ key }) => key)).toEqual(["urgent", "chain", "lone", "next"]);
  });

  test("starts a story when its own dependency lands, whatever else still runs", () => {
    const run = start([story("slow"), story("quick"), story("after", { dependsOn: ["quick"] })]);
    run.begin("slow").iterate("quick");
    expect(keysOf(run.jobs("iteration"))).toEqual(["slow", "after"]);
  });

  test("one at a time, the next story waits for the landing", () => {
    const run = startChecked(stories("A", "B"), { parallel: 1 }).iterate("A");
    expect(run.jobs("iteration")).toEqual([]);
    expect(keysOf(run.check("A").jobs("iteration"))).toEqual(["B"]);
  });

  test("a failed story blocks its dependents and nothing else, until it is retried", () => {
    const all = [story("A"), story("B", { dependsOn: ["A"] }), story("C", { dependsOn: ["B"] }), story("D")];
    const run = start(all, { maxStoryIterations: 1 }).iterate("A", { exitCode: 1 }).iterate("D");
    expect(run.state.stories.map(({ status }) => status)).toEqual(["failed", "blocked", "blocked", "done"]);
    expect(ending(run)).toEqual(["failed", "stories_failed"]);
    run.send({ type: "retry", storyKey: "A" }).iterate("A").iterate("B").iterate("C");
    expect(run.state.status).toBe("completed");
  });

  test("what depends on a skipped story does not run without it", () => {
    const run = start([story("A"), story("B", { dependsOn: ["A"] })]).send({ type: "skip", storyKey: "A" });
    expect(run.state.reason.text).toContain("It depends on A, which was skipped.");
    expect(run.send({ type: "markDone", storyKey: "A" }).iterate("B").state.status).toBe("completed");
    expect(run.story("A").proof).toBe("unverified");
  });

  test("checks rank first, and an iteration by the slots that its run holds", () => {
    const run = startChecked(stories("A", "B", "C", "D"))
      .begin("B")
      .iterate("A");
    expect(queuedJobs(run.state).map(({ needs, priority }) => [needs.agent, priority])).toEqual([
      [null, 1],
      ["command", 3],
      ["command", 4],
    ]);
  });

  test("waits, and says so, while no worker can take its jobs", () => {
    const run = new Simulation(stories("A"));
    run.hasWorker = false;
    expect(ending(run.send({ type: "tick" }))).toEqual(["waiting", "no_worker"]);
  });
});

describe("the merge queue", () => {
  test("checks stacked candidates side by side, once each, and lands them in order", () => {
    const run = startChecked(stories("A", "B", "C"))
      .iterate("A")
      .iterate("B")
      .iterate("C");
    expect(keysOf(run.jobs("checks"))).toEqual(["A", "B", "C"]);
    expect(run.check("C").check("B").state.head).toBe("base");
    expect(run.check("A").state.status).toBe("completed");
    expect(run.commits.size).toBe(3);
  });

  test("a failure behind a failing candidate does not count", () => {
    const run = startChecked(stories("A", "B"))
      .iterate("A")
      .iterate("B")
      .check("B", ["test"])
      .check("A", ["test"])
      .check("B");
    expect(run.story("B")).toMatchObject({ status: "done", iterations: 1 });
    expect(run.commits.get(run.story("B").commit).parent).toBe("base");
  });

  test("a conflict with a candidate counts only if that lands", () => {
    const clashing = () => {
      const run = startChecked(stories("A", "B")).begin("B").iterate("A");
      run.clashes = (key) => key === "B";
      return run.iterate("B");
    };
    expect(clashing().check("A").jobs("iteration")).toMatchObject([{ storyKey: "B", step: "resolve" }]);
    expect(clashing().check("A", ["test"]).check("B").story("B").status).toBe("done");
  });

  test("runs only the checks whose paths the change touches, and ignores an advisory failure", () => {
    const checks = [
      { command: "docs", paths: ["docs/**"] },
      { command: "code", paths: ["src/**"] },
      { command: "advice", advisory: true },
    ];
    const run = startChecked([story("A", { checks: [{ command: "own" }] })], { checks }).iterate("A");
    expect(run.jobs("checks")[0].checks).toEqual(["code", "advice", "own"]);
    expect(run.check("A", ["advice"]).story("A").proof).toBe("verified");
  });

  test.each(["src", "src/", "./src", ".", "s*/"])("a check's path may be a folder: %s", (path) => {
    const checks = [
      { command: "code", paths: [path] },
      { command: "other", paths: ["sr"] },
    ];
    expect(startChecked(stories("A"), { checks }).iterate("A").jobs("checks")[0].checks).toEqual(["code"]);
  });

  test("an agent that gives up its merge again and again uses up its story's iterations", () => {
    const run = start(stories("A", "B"));
    const unmerged = { snapshot: run.snapshot() };
    run.iterate("A").clashes = () => true;
    for (let round = 0; round < 20 && run.state.status === "running"; round++) run.iterate("B", unmerged);
    expect([...ending(run), run.story("B").iterations]).toEqual(["failed", "stories_failed", 4]);
    expect(run.story("B").detail).toContain("The merge was given up");
  });

  test("a round that leaves a check out proves nothing", () => {
    const run = startChecked(stories("A")).iterate("A");
    const [{ id: jobId }] = run.jobs("checks");
    run.send({ type: "claimed", jobId, conflicts: [] }).send({ type: "checksEnded", jobId, results: [] });
    expect(run.state.head).toBe("base");
  });
});

describe("a red base", () => {
  test("asks before any iteration, and looks again when resumed", () => {
    const run = start(stories("A"), CHECKED).check(null, ["test"]);
    expect([...ending(run), run.state.iterations]).toEqual(["needs_attention", "red_base", 0]);
    expect(keysOf(run.send({ type: "resume" }).jobs("checks"))).toEqual([null]);
  });

  test("a resume does not turn a red run whose stories were marked done into a completed one", () => {
    const run = start(stories("A"), CHECKED).check(null, ["test"]).send({ type: "markDone", storyKey: "A" });
    expect(ending(run.send({ type: "resume" }))).toEqual(["failed", "still_red"]);
  });

  test("under repair, a check binds from its first pass", () => {
    const run = start(stories("A", "B", "C"), { ...CHECKED, redBase: "repair", parallel: 1 }).check(null, ["test"]);
    run.iterate("A").check("A", ["test"]).iterate("B").check("B").iterate("C").check("C", ["test"]);
    expect(run.state.stories.map(({ proof }) => proof)).toEqual(["unverified", "verified", null]);
  });

  test("under repair, a run that stays red does not complete", () => {
    const run = start(stories("A"), { ...CHECKED, redBase: "repair" })
      .check(null, ["test"])
      .iterate("A")
      .check("A", ["test"]);
    expect(ending(run)).toEqual(["failed", "still_red"]);
  });
});

describe("limits", () => {
  test("finishing on the last allowed iteration is success", () => {
    const run = startChecked(stories("A"), { maxIterations: 1, maxStoryIterations: 1, review: true });
    expect(
      run
        .iterate("A")
        .iterate("A", { finalMessage: verdicts(true) })
        .check("A").state.status,
    ).toBe("completed");
  });

  test.each([
    ["iteration_limit", { maxIterations: 1 }, { maxIterations: 2 }],
    ["cost_limit", { maxCostUsd: 1 }, { maxCostUsd: 5 }],
  ])("stops at its %s, and goes on with a higher one", (code, limit, higher) => {
    const run = start(stories("A", "B"), { parallel: 1, ...limit }).iterate("A", { costUsd: 1 });
    expect(ending(run)).toEqual(["stopped", code]);
    expect(ending(run.send({ type: "resume" }))).toEqual(["stopped", code]);
    expect(run.send({ type: "adjust", settings: higher }).send({ type: "resume" }).iterate("B").state.status).toBe(
      "completed",
    );
  });

  test("the time limit ends a running agent, and counts neither waiting nor downtime", () => {
    const run = start(stories("A"), { maxRuntimeMs: 1_000 });
    run.now += 50_000;
    const since = run.begin("A").now + 400;
    run.now += 50_000;
    expect(run.send({ type: "restarted", since }).state).toMatchObject({ status: "running", workMs: 400 });
    expect(run.wait().effects.at(-1).type).toBe("cancel");
    expect(ending(run.iterate("A", { end: "cancelled" }))).toEqual(["stopped", "time_limit"]);
  });

  test("failures that differ only in times, paths and numbers are the same", () => {
    const run = startChecked(stories("A"));
    for (const n of [1, 22, 333])
      run.iterate("A").check("A", ["test"], `12:0${n} /tmp/x${"y".repeat(n)}/a.js:${n} expected ${n} (${n}ms)`);
    expect(run.story("A").detail).toContain("The same failure 3 times running.");
  });

  test("different failures go on to the story's limit", () => {
    const run = startChecked(stories("A"));
    for (const tail of ["one", "two", "three", "four", "five"]) run.iterate("A").check("A", ["test"], tail);
    expect(run.story("A").detail).toContain("limit of 5 iterations");
  });

  test("iterations that change nothing are the same failure, whatever they say", () => {
    const run = start(stories("A"));
    for (const finalMessage of ["one", "two", "three"]) {
      run.iterate("A", { promised: false, finalMessage, snapshot: run.snapshot({ progressed: false }) });
    }
    expect(run.story("A").detail).toContain("No progress in 3 iterations running.");
  });

  test("on failure a project may skip the story or stop the run", () => {
    const failing = (onFailure) => start(stories("A", "B"), { onFailure, parallel: 1 }).iterate("A", { exitCode: 1 });
    expect(keysOf(failing("retry").jobs("iteration"))).toEqual(["A"]);
    expect(keysOf(failing("skip").jobs("iteration"))).toEqual(["B"]);
    expect(ending(failing("stop"))).toEqual(["stopped", "stop_on_failure"]);
  });

  test("a delay lies between iterations, and not after the last", () => {
    const run = start(stories("A", "B"), { parallel: 1, delayMs: 2_000 }).iterate("A");
    expect(run.state.jobs).toEqual([]);
    expect(run.wait().now).toBe(3_000);
    expect(run.iterate("B").state.status).toBe("completed");
  });

  test("once runs one iteration, and lands it", () => {
    const run = start(stories("A", "B"), CHECKED, true).check(null).iterate("A").check("A");
    expect([...ending(run), run.story("A").status]).toEqual(["stopped", "once", "done"]);
  });
});

describe("faults", () => {
  test("cost a story none of its iterations, and are bounded", () => {
    const run = start(stories("A"), { maxStoryIterations: 1 });
    for (let count = 0; count < MAX_FAULTS; count++) {
      const jobId = run.begin("A").state.jobs[0].id;
      run.send({ type: "faulted", jobId, code: "interrupted", message: "Gone", snapshot: null });
    }
    expect([...ending(run), run.story("A").iterations]).toEqual(["needs_attention", "infrastructure", 0]);
    expect(run.send({ type: "resume" }).iterate("A").state.status).toBe("completed");
  });

  test("a quota waits until its reset, and a bad login asks at once", () => {
    const run = start(stories("A")).iterate("A", {
      failure: { kind: "quota", message: "Used up", resetsAt: 9_000_000 },
    });
    expect(ending(run)).toEqual(["waiting", "quota"]);
    expect(run.wait().now).toBe(9_000_000);
    run.iterate("A", { failure: { kind: "login", message: "Bad key", resetsAt: null } });
    expect([...ending(run), run.state.iterations]).toEqual(["needs_attention", "not_signed_in", 0]);
  });
});

describe("a run that is stopping", () => {
  test("ends although its review cannot sign in", () => {
    const run = start(stories("A"), { review: true }).begin("A").send({ type: "stop" }).iterate("A");
    run.iterate("A", { failure: { kind: "login", message: "Bad key", resetsAt: null } });
    expect([...ending(run), run.state.intent, run.state.jobs]).toEqual(["stopped", "stopped", "stop", []]);
    expect(run.send({ type: "resume" }).iterate("A", { finalMessage: verdicts(true) }).state.status).toBe("completed");
  });

  test("ends although its checks cannot be run", () => {
    const run = startChecked(stories("A")).begin("A").send({ type: "stop" }).iterate("A");
    const jobId = run.jobs("checks")[0].id;
    run.send({ type: "claimed", jobId, conflicts: [] });
    run.send({ type: "faulted", jobId, code: "sandbox", message: "No sandbox", snapshot: null });
    expect(ending(run)).toEqual(["stopped", "stopped"]);
    expect(run.send({ type: "resume" }).check("A").state.status).toBe("completed");
  });
});

describe("gates", () => {
  test("a handback without a change proves nothing, and one of the agent's own work is still reviewed", () => {
    const run = startChecked(stories("A"), { review: true }).iterate("A").send({ type: "takeover", storyKey: "A" });
    const handBack = (work) => run.send({ type: "handback", storyKey: "A", to: "checks", work });
    expect(() => handBack(run.snapshot({ digest: null }).work)).toThrow("changes nothing for A");
    expect(handBack(run.story("A").work).story("A")).toMatchObject({ status: "pending", step: "review" });
    run.send({ type: "takeover", storyKey: "A" });
    expect(handBack(run.snapshot().work).story("A").status).toBe("checking");
  });

  test.each([
    { exitCode: 1 },
    { end: "timeout" },
    { end: "idle" },
    { failure: { kind: "other", message: "No", resetsAt: null } },
  ])("a claim in an iteration that failed is none: %o", (failure) =>
    expect(start(stories("A")).iterate("A", failure).story("A").status).toBe("pending"),
  );

  test("a reviewer that fails is not taken for the implementer", () => {
    const run = start(stories("A"), { review: true }).iterate("A").iterate("A", { exitCode: 3 });
    expect(run.story("A")).toMatchObject({
      hold: { kind: "no_verdict" },
      detail: "The review gave no verdict. The agent exited with code 3.",
    });
  });

  test("an approval binds to the diff that was held", () => {
    const run = startChecked(stories("A"));
    const weakening = () => ({ snapshot: run.snapshot({ findings: ["deletes a test"] }) });
    run.iterate("A", weakening());
    expect(() => run.send({ type: "approve", storyKey: "A", commit: "another" })).toThrow(
      "no longer the one that you saw",
    );
    run.send({ type: "approve", storyKey: "A" }).check("A", ["test"]).iterate("A", weakening());
    expect(ending(run)).toEqual(["needs_attention", "stories_held"]);
  });

  test("a pause lets the work in flight land, and starts no more", () => {
    const run = startChecked(stories("A", "B")).begin("A").send({ type: "pause" }).iterate("A").check("A");
    expect([run.state.status, run.story("A").status, run.story("B").iterations]).toEqual(["paused", "done", 0]);
  });

  test("nothing that depends on a story starts while that is being taken back", () => {
    const run = startChecked([story("A"), story("B", { dependsOn: ["A"] })])
      .iterate("A")
      .send({ type: "pause" })
      .check("A");
    run.send({ type: "revert", storyKey: "A", work: run.snapshot().work, redo: true }).send({ type: "resume" });
    expect(run.jobs("iteration")).toEqual([]);
    expect(keysOf(run.check("REVERT-1").jobs("iteration"))).toEqual(["A"]);
  });
});
