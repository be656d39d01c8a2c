import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { git, makeRepository, requireProgram, startServer, waitFor } from "../support";
import { DONE, prdOf, startScenario, statuses, WORK, watchRun } from "./scenario";

describe.skipIf(!requireProgram("bwrap"))("people in the loop", () => {
  let server = null;
  beforeAll(async () => {
    server = await startServer({ slots: 3 });
  });
  afterAll(() => server?.stop());

  const promptOf = async ({ id }) => (await server.api.evidence.prompt.query({ jobId: id })).prompt;
  async function hooksOf({ run }) {
    const jobs = (await server.api.evidence.base.query({ run })).filter(({ hook }) => hook);
    const read = ({ id }) => server.api.log.lines.query({ jobId: id, from: 0, count: 100 });
    const logs = await Promise.all(jobs.map(read));
    return jobs.map(({ hook }, index) => [
      hook,
      ...logs[index].lines.filter(({ stream }) => stream === "check").map(({ text }) => text),
    ]);
  }

  test("a note that interrupts keeps the work, and reaches only its story", async () => {
    const agent = `if [ $RALPH_STORY_ID = B ] || grep -q 'Use blue'; then ${WORK}; else echo half > half.txt; echo begun; sleep 600; fi`;
    const scenario = await startScenario(server, { stories: ["A", "B"], agent });
    await scenario.printed("A", "begun");
    const sent = await server.cli(["steer", scenario.run, "--story", "a", "--now", "Use", "blue"]);
    expect(sent.code).toBe(0);
    expect(statuses(await scenario.rest())).toEqual({ A: "done", B: "done" });
    expect(scenario.file("half.txt")).toBe("half");
    const [first, second] = await scenario.iterations("A");
    expect(await promptOf(first)).not.toContain("Use blue");
    expect(await promptOf((await scenario.iterations("B"))[0])).not.toContain("Use blue");
    const [note] = await server.api.steering.list.query({ run: scenario.run });
    expect(note.receipts).toEqual([{ jobId: second.id, storyKey: "A", iteration: 2 }]);
    expect((await server.cli(["steer", scenario.run])).stdout).toContain("received by iteration 2 of A");
    await expect(server.api.steering.add.mutate({ run: scenario.run, text: "Late" })).rejects.toThrow(/follow-up/);
  });

  test.each(["# A comment\nKeep it small.\n", "\uFEFF# A comment\r\n\r\nKeep it small.\r\n"])(
    "the steering file %j opens the prompt",
    async (text) => {
      const scenario = await startScenario(server, { stories: ["A"], files: { "STEERING.md": text } });
      await scenario.rest();
      const prompt = await promptOf((await scenario.iterations("A"))[0]);
      expect(prompt).toMatch(/^# Standing guidance for this repository\n\nKeep it small\.\n\n/);
      expect(prompt).not.toContain("A comment");
    },
  );

  test("a stop file ends the run with its reason, also if it is ignored, and never lands", async () => {
    const agent = `[ $RALPH_STORY_ID != A ] || echo 'The API key is revoked' > STOP; ${WORK}`;
    const scenario = await startScenario(server, { stories: ["A", "B"], agent, files: { ".gitignore": "STOP\n" } });
    const stopped = await scenario.rest();
    expect(stopped.run).toMatchObject({
      status: "stopped",
      reason: "The agent on A stopped it: The API key is revoked",
    });
    expect(statuses(stopped)).toEqual({ A: "done", B: "pending" });
    await server.api.run.resume.mutate({ run: scenario.run });
    expect((await scenario.rest()).run.status).toBe("completed");
    expect(scenario.hub("ls-tree", "--name-only", "ralph/demo")).not.toContain("STOP");
  });

  test("nothing lands before its approval, and a rejection goes back with its note", async () => {
    const agent = `grep -o 'Try harder' > A.txt; ${DONE}`;
    const scenario = await startScenario(server, { stories: ["A"], agent, settings: { approval: "landing" } });
    const input = { run: scenario.run, story: "A" };
    expect((await scenario.rest()).stories[0].hold).toEqual({ kind: "approval", of: "claim" });
    await server.api.story.reject.mutate({ ...input, note: "Try harder" });
    expect(statuses(await scenario.rest())).toEqual({ A: "needs_attention" });
    expect(await scenario.subjects()).toEqual([]);
    await server.api.story.approve.mutate(input);
    expect((await scenario.rest()).run.status).toBe("completed");
    expect(scenario.file("A.txt")).toBe("Try harder");
  });

  test("hooks run in order with their variables, and without the model's key", async () => {
    const settings = {
      hookOnStart: [
        'echo "$RALPH_HOOK $RALPH_ITERATION $RALPH_STORY_ID"',
        'echo "key:$ANTHROPIC_API_KEY"; touch dropped',
      ],
      hookOnIteration: ['echo "$RALPH_HOOK $RALPH_ITERATION $RALPH_STORY_ID key:$ANTHROPIC_API_KEY" | tee hooked.txt'],
      hookOnComplete: ['echo "$RALPH_ITERATIONS $RALPH_STORIES_COMPLETED $(cat B.txt)"; exit 3', "echo never"],
      hookOnFailure: ["echo never"],
    };
    const variables = [{ name: "ANTHROPIC_API_KEY", value: "dummy-key-for-hooks", isSecret: true }];
    const scenario = await startScenario(server, { stories: ["A", "B"], checks: ["true"], settings, variables });
    expect((await scenario.rest()).run.status).toBe("completed");
    expect(await hooksOf(scenario)).toEqual([
      ["onStart", "onStart 0 A", "key:"],
      ["onComplete", "2 2 B"],
    ]);
    expect((await scenario.outputs("B"))[0]).toContain("onIteration 2 B key:\n");
    expect(scenario.file("hooked.txt")).toBe("onIteration 2 B key:");
    expect(scenario.hub("ls-tree", "--name-only", "ralph/demo")).not.toContain("dropped");
  });

  test.each([
    ["hookOnStart", "onStart", [["onStart", "no"]]],
    ["hookOnIteration", "onIteration", [["onFailure", "0 The hook onIteration failed at `echo no; false`. no"]]],
  ])("a failing %s ends the run before any agent", async (setting, name, hooks) => {
    const settings = {
      [setting]: ["echo no; false"],
      hookOnFailure: ['echo "$RALPH_ITERATION $RALPH_FAILURE_REASON"'],
    };
    const scenario = await startScenario(server, { stories: ["A"], settings });
    const reason = `The hook ${name} failed at \`echo no; false\`. no`;
    expect((await scenario.rest()).run).toMatchObject({ status: "failed", reason, iterations: 0 });
    expect(await hooksOf(scenario)).toEqual(hooks);
  });

  test("a restart stands where its iteration stood, and leaves the earlier run alone", async () => {
    const agent = `n=$RALPH_STORY_ID; grep -o 'Go left' >> $n.txt; echo "try $RALPH_RUN_ID" >> $n.txt
      [ $n = B ] && [ $(grep -c try B.txt) = 1 ] || ${DONE}`;
    const cwd = makeRepository({ "prd.json": prdOf(["A", "B", "C"]) });
    const first = JSON.parse((await server.cli(["run", "--agent-command", agent, "--json"], { cwd })).stdout);
    expect(first.iterations).toBe(4);
    const head = git(cwd, "rev-parse", "ralph/demo");

    const { code, stdout } = await server.cli(["restart", first.id, "3", "--note", "Go left", "--json"], { cwd });
    const second = JSON.parse(stdout);
    expect([code, second.branch, second.iterations]).toEqual([0, "ralph/demo-2", 2]);
    expect(second.stories[0]).toMatchObject({ status: "done", iterations: 0, commit: first.stories[0].commit });
    expect(git(cwd, "show", "ralph/demo-2:B.txt")).toBe(`try ${first.id}\nGo left\ntry ${second.id}`);
    expect(git(cwd, "show", "ralph/demo-2:C.txt")).toBe(`try ${second.id}`);
    expect(git(cwd, "show", "ralph/demo-2:prd.json")).toBe(git(cwd, "show", "ralph/demo:prd.json"));
    expect(git(cwd, "rev-parse", "ralph/demo")).toBe(head);
    expect((await server.cli(["restart", first.id, "9"], { cwd })).stderr).toContain("no iteration 9");
  });

  test("a workflow waits after planning, and restarts at an earlier step", async () => {
    const workflow = `version: 1
workflow_id: two
title: Two steps
entrypoint: plan
prompts:
  plan: { title: Plan, fallback-route: build, prompt: Plan it }
  build: { title: Build, fallback-route: no-route-ok, prompt: Build it }
`;
    const cwd = makeRepository({ "two.yml": workflow });
    const agent = 'echo "$RALPH_RUN_ID" > $RALPH_STEP.txt';
    const args = ["--agent-command", agent, "--approval", "planning", "--json"];
    const { id } = JSON.parse((await server.cli(["run", "--workflow", "two.yml", ...args], { cwd })).stdout);
    const scenario = watchRun(server, (await server.api.run.get.query({ run: id })).run);
    expect((await scenario.story("TASK")).detail).toBe('The result of the step "plan" waits for approval.');
    await server.api.story.approve.mutate({ run: id, story: "TASK" });
    await waitFor(async () => (await scenario.get()).run.status === "completed");

    const again = JSON.parse((await server.cli(["restart", id, "2", "--json"], { cwd })).stdout);
    expect([again.status, again.iterations]).toEqual(["completed", 1]);
    expect(["plan", "build"].map((step) => git(cwd, "show", `${again.branch}:${step}.txt`))).toEqual([id, again.id]);
  });
});
