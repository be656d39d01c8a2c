import { describe, expect, test } from "vitest";
import { Ledger } from "@/core/money/ledger";
import { MAX_STRIKES } from "@/core/quota/cool-downs";
import { resolveSettings } from "@/core/settings";
import { Simulation, story, verdicts } from "../core/simulation";

const HOUR = 3_600_000;
const USAGE = { fresh: 1, cacheRead: 2, cacheWrite: 3, output: 4 };

function start(keys, settings = {}, shared = {}) {
  const stories = keys.map((key) => (typeof key === "string" ? story(key) : key));
  return Object.assign(new Simulation(stories, settings), shared).send({ type: "tick" });
}
const ending = ({ state }) => [state.status, state.reason?.code];
const profiles = (run) => Object.fromEntries(run.jobs("iteration").map((job) => [job.storyKey, job.route.profile]));
const reserved = (run) => run.jobs("iteration").map((job) => job.reservedUsd);
const recorded = (run, action) =>
  run.effects.filter((effect) => effect.action === action).map(({ summary }) => summary);
const limit = (resetsAt = null, kind = "quota") => ({ failure: { kind, message: "Used up", resetsAt } });
const cut = (costUsd) => ({ costUsd, failure: { kind: "budget", message: "Spent", resetsAt: null } });

describe("the choice of a profile", () => {
  test("is the story's, then the step's, then the run's, and a review is not the story's own work", () => {
    const stories = ["A", story("B", { labels: ["profile:labelled"] }), "C"];
    const run = start(stories, { profile: "main", review: true, storyProfiles: { C: "own" } });
    expect(profiles(run)).toEqual({ A: "main", B: "labelled", C: "own" });
    expect(profiles(run.iterate("C")).C).toBe("main");
    run.send({ type: "adjust", settings: { stepProfiles: { implement: "maker", review: "judge" } } });
    expect(profiles(run)).toEqual({ A: "maker", B: "labelled", C: "judge" });
    expect(run.iterate("C", { finalMessage: verdicts(true) }).story("C").status).toBe("done");
  });

  test("changes from the next iteration, and leaves one that has started", () => {
    const run = start(["A", "B"], { profile: "old" }).begin("A");
    expect(profiles(run.send({ type: "adjust", settings: { profile: "new" } }))).toEqual({ A: "old", B: "new" });
    expect(profiles(run.iterate("A", { promised: false })).A).toBe("new");
  });

  test("by a narrower layer replaces a wider one's, in whichever way either was made", () => {
    const chosen = (project, run) => resolveSettings({ project, run }).settings;
    expect(chosen({ profile: "a", ladder: ["b"] }, { agent: "codex" })).toMatchObject({ profile: null, ladder: [] });
    expect(chosen({ profile: "a" }, { agentCommand: "true" })).toMatchObject({ profile: null, agent: "command" });
    expect(chosen({ model: "large" }, { profile: "a" })).toMatchObject({ profile: "a", model: null });
    expect(chosen({ profile: "a" }, { model: "large" })).toMatchObject({ profile: "a", model: "large" });
  });

  test("climbs a ladder for the story that fails, and gives each rung its turn", () => {
    const run = start(["A", "B"], { ladder: ["cheap", "strong"], ladderFailures: 2, maxFailures: 2 });
    expect(profiles(run.iterate("B", { promised: false }).iterate("A", { exitCode: 1 }))).toEqual({
      A: "cheap",
      B: "cheap",
    });
    expect(profiles(run.iterate("A", { exitCode: 1 }))).toEqual({ A: "strong", B: "cheap" });
    expect(profiles(run.iterate("A", { exitCode: 1 })).A).toBe("strong");
    expect(run.iterate("A", { exitCode: 1 }).story("A").status).toBe("failed");
    expect(recorded(run, "story.escalated")).toEqual(["A moves up the ladder to strong"]);
  });
});

describe("a limit", () => {
  test("holds back only what would use that credential, in every run, and costs no iteration", () => {
    const first = start(["A"], { profile: "main" });
    const second = start(
      ["A", "B"],
      { profile: "main", storyProfiles: { B: "other" } },
      { coolDowns: first.coolDowns },
    );
    first.iterate("A", limit(9 * HOUR));
    expect([...ending(first), first.state.heldBack.until]).toEqual(["waiting", "quota", 9 * HOUR]);
    expect(first.story("A")).toMatchObject({ iterations: 0, work: { digest: expect.any(String) } });
    expect(profiles(second.send({ type: "tick" }))).toEqual({ B: "other" });
    expect(ending(second.iterate("B"))).toEqual(["waiting", "quota"]);
    expect([first, second].map((run) => run.wait().iterate("A").state.status)).toEqual(["completed", "completed"]);
  });

  test("moves the work to a fallback, waits for the earliest reset when that is out too, and returns", () => {
    const run = start(["A"], { profile: "main", fallbackProfiles: ["spare"] }).iterate("A", limit(HOUR));
    expect(profiles(run)).toEqual({ A: "spare" });
    expect(run.iterate("A", limit(2 * HOUR)).state.heldBack).toMatchObject({ until: HOUR, payers: ["main", "spare"] });
    expect(profiles(run.wait().begin("A"))).toEqual({ A: "main" });
    expect([recorded(run, "agent.fell_back").length, recorded(run, "agent.returned").length]).toEqual([1, 1]);
  });

  test("with no stated reset backs off, once for iterations that met it together, and asks after about a day", () => {
    const run = start(["A", "B"]).begin("A").begin("B");
    const startedAt = run.now;
    run.iterate("A", limit(null, "rate_limit")).iterate("B", limit(null, "rate_limit"));
    const waits = [];
    while (run.state.status === "waiting") {
      waits.push(run.state.heldBack.until - run.now);
      run.wait().iterate("A", limit(null, "rate_limit"));
    }
    expect([...waits.slice(0, 3), waits.at(-1), waits.length]).toEqual([
      30_000,
      60_000,
      120_000,
      HOUR / 2,
      MAX_STRIKES - 1,
    ]);
    expect([...ending(run), Math.round((run.now - startedAt) / HOUR)]).toEqual([
      "needs_attention",
      "infrastructure",
      22,
    ]);
  });

  test("is not what a bad login is: that asks at once, even with a fallback", () => {
    const run = start(["A"], { fallbackProfiles: ["spare"] }).iterate("A", limit(null, "login"));
    expect(ending(run)).toEqual(["needs_attention", "not_signed_in"]);
    expect(run.state.reason.text).toContain("Resume with a new value for the key of command");
  });
});

describe("money", () => {
  test("is shared out before dispatch, and one iteration alone starts on whatever is left", () => {
    const run = start(["A", "B", "C"], { maxCostUsd: 6 });
    expect(reserved(run)).toEqual([2, 2, 2]);
    run.begin("B").begin("C").iterate("A", cut(2));
    expect(Object.keys(profiles(run))).toEqual(["B", "C"]);
    run.iterate("B", { costUsd: 1.75 }).iterate("C", { costUsd: 2 });
    expect([profiles(run), reserved(run)]).toEqual([{ A: null }, [0.25]]);
    expect(ending(run.iterate("A", cut(0.25)))).toEqual(["stopped", "cost_limit"]);
    expect(run.story("A")).toMatchObject({ status: "pending", iterations: 2, forgiven: 2 });
    expect(recorded(run, "budget.warning")).toEqual(["The run has spent $5.75 of $6.00"]);
  });

  test("fails a story at its own limit, blocks what needs it, and lets the rest go on", () => {
    const run = start(["A", story("B", { dependsOn: ["A"] }), "C"], { maxStoryCostUsd: 1 });
    expect(reserved(run.iterate("A", { costUsd: 0.8, promised: false }))).toEqual([1, expect.closeTo(0.2)]);
    run.iterate("A", cut(0.2));
    expect(run.state.stories.map(({ status }) => status)).toEqual(["failed", "blocked", "pending"]);
    expect(recorded(run, "budget.warning")).toEqual(["A has spent $0.80 of $1.00"]);
    run.iterate("C").send({ type: "adjust", settings: { maxStoryCostUsd: 2 } });
    expect(run.send({ type: "resume" }).iterate("A").iterate("B").state.status).toBe("completed");
  });

  test("of a month is set aside across runs, and is there again in the next", () => {
    const ledger = new Ledger(4, 0, 0);
    const first = start(["A"], {}, { ledger });
    const second = Object.assign(new Simulation([story("A")]), { ledger });
    second.state.id = "second";
    expect(ending(second.send({ type: "tick" }))).toEqual(["waiting", "budget_reserved"]);
    first.iterate("A", { costUsd: 3.5 });
    expect(recorded(first, "budget.warning")).toEqual(["This month the project has spent $3.50 of $4.00"]);
    expect(reserved(second.send({ type: "tick" }))).toEqual([0.5]);
    expect(ending(second.iterate("A", cut(0.5)))).toEqual(["stopped", "monthly_budget"]);
    second.now = Date.UTC(1970, 1);
    expect(reserved(second.send({ type: "resume" }))).toEqual([4]);
  });

  test("under a subscription is shown, and binds nothing", () => {
    const run = start(["A", "B"], { maxCostUsd: 1, parallel: 1 }, { billingOf: () => "subscription" });
    run.iterate("A", { costUsd: 30, usage: USAGE }).iterate("B", { costUsd: 30, usage: USAGE });
    expect(run.state).toMatchObject({
      status: "completed",
      costUsd: 0,
      spend: { subscriptionUsd: 60, tokens: { output: 8 } },
    });
  });

  test("binds a login that was taken for a plan's, once it turns out to be billed by the token", () => {
    const run = start(["A", "B"], { maxCostUsd: 1, parallel: 1 }, { billingOf: () => "subscription" });
    expect(ending(run.iterate("A", { costUsd: 1, billing: "api_key" }))).toEqual(["stopped", "cost_limit"]);
  });

  test("that is unknown stays unknown, and the run says once that its limit cannot bind", () => {
    const run = start(["A", "B"]).iterate("A", { usage: USAGE }).iterate("B");
    expect(run.state).toMatchObject({ costUsd: null, spend: { unpriced: 2, tokens: USAGE } });
    expect(recorded(run, "budget.unbound")).toHaveLength(1);
  });

  test("that an agent spent before its worker failed is counted", () => {
    const run = start(["A"]).begin("A");
    const spending = { costUsd: 2, costSource: "estimate", usage: USAGE };
    run.send({
      type: "faulted",
      jobId: run.state.jobs[0].id,
      code: "interrupted",
      message: "Gone",
      snapshot: null,
      spending,
    });
    expect(run.story("A")).toMatchObject({ iterations: 0, costUsd: 2, spend: { estimatedUsd: 2 } });
  });

  test("of a reply that broke off is unknown, though the provider's failure costs no iteration", () => {
    const run = start(["A"]).iterate("A", { ...limit(null, "outage"), isPartial: true });
    expect(run.story("A")).toMatchObject({ iterations: 0, costUsd: null, spend: { unpriced: 1 } });
  });

  test("keeps its tokens and its mark as an estimate when the story is taken back", () => {
    const run = start(["A"]).iterate("A", { costUsd: 2, costSource: "estimate", usage: USAGE });
    run.send({ type: "revert", storyKey: "A", work: run.snapshot().work, redo: true }).send({ type: "resume" });
    expect(run.story("A")).toMatchObject({ status: "pending", costUsd: 2, spend: { estimatedUsd: 2, tokens: USAGE } });
  });

  test("cannot keep a story going round for nothing", () => {
    const run = start(["A"]).iterate("A", cut(0)).iterate("A", cut(null)).iterate("A", cut(0));
    expect(ending(run)).toEqual(["failed", "stories_failed"]);
  });
});
