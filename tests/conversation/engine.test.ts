import fc from "fast-check";
import { expect, test } from "vitest";
import { COMPLETION_MARKER } from "@/core/claim";
import { MAX_MESSAGES } from "@/core/conversation/allowance";
import { QUESTION_EXAMPLE, readReply } from "@/core/conversation/reply";
import { restartedState } from "@/core/engine/restart";
import { renderPrompt } from "@/core/prompt/render";
import { Simulation, story } from "../core/simulation";

const says = (finalMessage) => ({ promised: false, finalMessage });
const ASKS = says("I looked.\n<question>Which database?<option>Postgres</option><option>SQLite</option></question>");

function start(keys, settings, { interactive = false, ...fields } = {}) {
  const run = new Simulation(
    [...keys].map((key) => story(key, fields)),
    settings,
  );
  const { workflow } = run.state;
  const steps = { ...workflow.steps, implement: { ...workflow.steps.implement, interactive } };
  run.state = { ...run.state, workflow: { ...workflow, steps } };
  return run.send({ type: "tick" });
}
const answer = (run, text, question) => run.send({ type: "answer", storyKey: "A", text, question, files: [] });

function promptOf(run) {
  const rest = { prd: { name: "Demo", description: "" }, progressPath: "progress.txt", learnings: [], conflicts: [] };
  return renderPrompt({ run: run.state, story: run.story("A"), ...rest });
}

test("a story that asks gives up its place, keeps its work, and goes on with the answer in its prompt", () => {
  const run = start("AB", { parallel: 1, maxStoryIterations: 1 }).iterate("A", ASKS);
  const { hold, work } = run.story("A");
  expect(hold).toMatchObject({ kind: "question", text: "Which database?", options: ["Postgres", "SQLite"] });
  expect(work).not.toBeNull();
  expect(run.state.jobs.map(({ storyKey }) => storyKey)).toEqual(["B"]);
  run.iterate("B");
  expect(run.state.reason).toMatchObject({ code: "stories_held", text: expect.stringContaining("Which database?") });
  expect(() => run.send({ type: "approve", storyKey: "A" })).toThrow("no held change");

  answer(run, "Postgres\n# Not a heading", hold.number);
  expect(run.story("A").work).toBe(work);
  expect(promptOf(run)).toContain("> Which database?\n\nThe person:\n> Postgres\n> # Not a heading");
  expect(run.iterate("A").state.status).toBe("completed");
});

test("a question in plain words counts only in place of work, and none counts beside a claim", () => {
  const run = start("A");
  const plain = says("I looked.\n**Which database?**");
  expect(run.iterate("A", plain).story("A").status).toBe("pending");
  run.iterate("A", { ...plain, snapshot: run.snapshot({ progressed: false }) });
  expect(run.story("A").hold).toMatchObject({ kind: "question", options: [] });
  expect(answer(run, "Any").iterate("A", { ...ASKS, promised: true }).state.status).toBe("completed");
});

test("an answer goes only to the question that its writer saw", () => {
  const run = start("A");
  expect(() => answer(run, "Early")).toThrow("not waiting for an answer");
  answer(run.iterate("A", ASKS), "Postgres", 0);
  expect(() => answer(run.iterate("A", ASKS), "SQLite", 0)).toThrow("A person has answered that question already");
  run.send({ type: "retry", storyKey: "A" }).iterate("A", ASKS);
  expect(() => answer(run, "SQLite", 2)).toThrow("asking something else");
});

test("a restarted run knows the answers that had been given by then", () => {
  const run = answer(start("A").iterate("A", ASKS), "Postgres");
  const point = { at: run.now++, head: "base", landed: new Map(), storyKey: "A", step: "implement", work: null };
  answer(run.iterate("A", ASKS), "SQLite after all");
  run.state = restartedState(run.state, "again", point);
  expect(promptOf(run)).toMatch(/> Postgres\n$/);
});

test("an agent that asks at random gets every iteration and every question that it is allowed, and no more", () => {
  const turns = fc.infiniteStream(fc.boolean());
  const limits = [fc.integer({ min: 0, max: 4 }), fc.integer({ min: 1, max: 4 })];
  const property = fc.property(...limits, turns, (maxQuestions, maxStoryIterations, asks) => {
    const run = start("A", { maxQuestions, maxStoryIterations });
    let answers = 0;
    while (run.state.status !== "failed") {
      const prompt = promptOf(run);
      expect(prompt.includes(QUESTION_EXAMPLE)).toBe(answers < maxQuestions);
      if (answers < maxQuestions) expect(readReply(prompt).question).toBeNull();
      const isAsking = asks.next().value;
      run.iterate("A", isAsking ? ASKS : says("More to do."));
      expect(run.story("A").hold !== null).toBe(isAsking && answers < maxQuestions);
      if (run.story("A").hold) answer(run, `Answer ${++answers}`);
    }
    expect(run.story("A").iterations).toBe(maxStoryIterations + answers);
  });
  fc.assert(property, { seed: 10, numRuns: 60 });
});

test("in an interactive step every turn goes to the person, against no iteration limit, until the agent ends it", () => {
  const run = start("A", { maxQuestions: 0, maxStoryIterations: 1, maxIterations: 1 }, { interactive: true });
  expect(promptOf(run)).toContain("This step is a conversation");
  for (const turn of [says("Tell me more."), ASKS, { ...ASKS, promised: true }]) {
    expect(run.iterate("A", turn).story("A").hold).toMatchObject({ kind: "question", isChat: true });
    answer(run, "Go on");
  }
  expect(run.iterate("A").state.status).toBe("completed");
});

test("only a person ends a chat about a PRD, which keeps its latest draft and has a limit", () => {
  const run = start("A", {}, { interactive: true, writing: { kind: "prd" } });
  run.iterate("A", { finalMessage: `<draft>\nFirst\n</draft>\n${COMPLETION_MARKER}` });
  expect(run.story("A")).toMatchObject({ hold: { text: "Here is the draft." }, conversation: { draft: "First" } });
  for (let turn = 0; turn < MAX_MESSAGES / 2; turn++) answer(run, `${turn}: ${"x".repeat(19_000)}`).iterate("A", ASKS);
  const prompt = promptOf(run);
  expect(prompt).toContain("# Your draft so far\n\nFirst");
  expect(prompt).toContain(`99: ${"x".repeat(19_000)}`);
  expect(prompt.length).toBeLessThan(100_000);
  expect(() => answer(run, "More")).toThrow("limit of 200 messages");
});
