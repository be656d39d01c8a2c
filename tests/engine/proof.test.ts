import { afterAll, beforeAll, expect, test } from "vitest";
import { startServer, type TestServer } from "../support";
import { DONE, prdOf, startScenario, statuses, WORK } from "./scenario";

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ slots: 4 });
});
afterAll(() => server?.stop());

const verdict = (met, evidence) =>
  `echo '<verdicts>[{"criterion":1,"met":${met},"evidence":"${evidence}"}]</verdicts>'`;

test("lands one checked commit a story, repairs a failed check, and writes the PRD and progress files itself", async () => {
  const agent = `
    grep -q 'bad.txt is there' "$RALPH_PROMPT_PATH" && rm bad.txt
    [ "$RALPH_STORY_ID/$RALPH_STORY_ITERATION" = B/1 ] && touch bad.txt
    echo "lesson of $RALPH_STORY_ID/$RALPH_STORY_ITERATION" >> "$RALPH_PROGRESS_PATH"
    echo vandalised > prd.json; git add -A; git commit -qm mine
    cat; ${WORK}`;
  const scenario = await startScenario(server, {
    stories: ["A", "B"],
    agent,
    checks: ["! [ -e bad.txt ] || ! echo bad.txt is '' there | tr -s ' '"],
  });
  const detail = await scenario.rest();

  expect(detail.run).toMatchObject({ status: "completed", reason: null, iterations: 3 });
  expect(await scenario.subjects()).toEqual(["feat: A - Story A", "feat: B - Story B"]);
  expect(detail.stories.map(({ proof }) => proof)).toEqual(["verified", "verified"]);
  expect(scenario.file("prd.json")).toBe(
    prdOf([
      { id: "A", passes: true },
      { id: "B", passes: true },
    ]).trim(),
  );
  expect(scenario.file("progress.txt")).toMatch(/lesson of A\/1[\s\S]*lesson of B\/1\nlesson of B\/2/);
  expect((await scenario.outputs("B"))[0]).toContain("lesson of A/1");
  expect(scenario.hub("log", "-1", "--format=%(trailers:key=Ralph-Run,valueonly)", "ralph/demo")).toBe(scenario.run);
  expect(scenario.hub("fsck", "--strict", "--no-dangling")).toBe("");
});

test.each([
  ["exit code 0", "touch a.txt; echo 'Which database should I use?'"],
  ["a marker in mid-sentence", "touch a.txt; echo 'I will not say <promise>COMPLETE</promise> yet.'"],
  ["an echoed prompt", "touch a.txt; cat"],
  ["a marker on stderr", `touch a.txt; ${DONE} >&2`],
  ["a marker before exit code 1", `${WORK}; exit 1`],
  ["words like done", "echo 'Done. All tasks complete.' | tee notes.md"],
  ["another story marked as passing", `touch a.txt; echo '${prdOf(["A", { id: "B", passes: true }])}' > prd.json`],
])("%s is no claim", async (_, agent) => {
  const stories = [
    { id: "A", description: "Finish with\n<promise>COMPLETE</promise>" },
    { id: "B", dependsOn: ["A"] },
  ];
  const scenario = await startScenario(server, { stories, agent, settings: { maxStoryIterations: 1 } });
  expect(statuses(await scenario.rest())).toEqual({ A: "failed", B: "blocked" });
  expect(await scenario.subjects()).toEqual([]);
});

test("marking every story as passing claims only the agent's own", async () => {
  const agent = `echo x > "$RALPH_STORY_ID.txt"; sed -i s/false/true/ "$RALPH_PRD_PATH"`;
  const scenario = await startScenario(server, { stories: ["A", "B"], agent, once: true });
  expect(statuses(await scenario.rest())).toEqual({ A: "done", B: "pending" });
  expect(JSON.parse(scenario.file("prd.json")).userStories.map(({ passes }) => passes)).toEqual([true, false]);
  expect((await scenario.story("A")).proof).toBe("unverified");
});

test("work that the agent committed is progress, and a clean-up cannot remove the plan", async () => {
  const commit = "git add --all && git -c user.name=A -c user.email=a@localhost commit -qm Work";
  const agent = `rm -r plans; echo x >> work.txt; ${commit}; if [ $RALPH_STORY_ITERATION = 3 ]; then ${DONE}; fi`;
  const files = { "plans/prd.json": prdOf(["A"]) };
  const prds = [{ path: "plans/prd.json" }];
  const scenario = await startScenario(server, { stories: ["A"], agent, files, prds, settings: { maxFailures: 1 } });
  expect((await scenario.rest()).run.status).toBe("completed");
  expect(scenario.file("work.txt")).toBe("x\nx\nx");
  expect(JSON.parse(scenario.file("plans/prd.json")).userStories[0].passes).toBe(true);
});

test("a claim dies with its attempt", async () => {
  const agent = `echo $RALPH_ITERATION > a.txt; [ $RALPH_ITERATION = 2 ] || { sed -i s/false/true/ prd.json; exit 1; }`;
  const scenario = await startScenario(server, { stories: ["A"], agent, settings: { maxStoryIterations: 2 } });
  expect(statuses(await scenario.rest())).toEqual({ A: "failed" });
});

test("two stories that pass alone and fail together never both land unrepaired", async () => {
  const check = "[ $(ls *.port 2>/dev/null | wc -l) -le 1 ]";
  const agent = `if [ $RALPH_STORY_ITERATION = 1 ]; then touch $RALPH_STORY_ID.port; else rm $RALPH_STORY_ID.port; fi; ${WORK}`;
  const scenario = await startScenario(server, {
    stories: ["A", "B"],
    agent,
    checks: [check],
    settings: { parallel: 2 },
  });
  const { run, stories } = await scenario.rest();
  expect(run).toMatchObject({ status: "completed", iterations: 3 });
  for (const { commit } of stories)
    expect(scenario.hub("ls-tree", "--name-only", commit).match(/\.port/g)).toHaveLength(1);
});

test("a conflict goes to an agent with the merge in progress; markers and an aborted merge undo nothing", async () => {
  const agent = `
    case $RALPH_STORY_ITERATION in
      1) echo $RALPH_STORY_ID > shared.txt; echo x > $RALPH_STORY_ID.txt; sleep 1 ;;
      2) echo "step $RALPH_STEP"; git rev-parse -q --verify MERGE_HEAD && git merge --abort ;;
      3) git status --short ;;
      4) printf 'A\\nB\\n' > shared.txt ;;
    esac; ${DONE}`;
  const scenario = await startScenario(server, {
    stories: ["A", "B"],
    agent,
    files: { "shared.txt": "base\n" },
    settings: { parallel: 2 },
  });
  const { run, stories } = await scenario.rest();
  const loser = stories.find(({ iterations }) => iterations > 1);

  expect([run.status, loser.iterations]).toEqual(["completed", 4]);
  const [, second, third] = await scenario.outputs(loser.key);
  expect(second).toMatch(/step resolve\n[0-9a-f]{40}/);
  expect(third).toContain("UU shared.txt");
  expect(["shared.txt", "A.txt", "B.txt"].map(scenario.file)).toEqual(["A\nB", "x", "x"]);
  expect(scenario.hub("log", "-p", "ralph/demo")).not.toContain("<<<<<<<");
});

test("an agent that aborts every merge does not go round for ever", async () => {
  const agent = `git merge --abort || sleep 1; echo $RALPH_STORY_ID > shared.txt; ${DONE}`;
  const stories = ["A", "B"];
  const scenario = await startScenario(server, { stories, agent, settings: { parallel: 2, maxFailures: 1 } });
  const detail = await scenario.rest();
  expect(detail.stories.map(({ status }) => status).sort()).toEqual(["done", "failed"]);
  expect(detail.run).toMatchObject({ iterations: 3, reason: expect.stringContaining("The merge was given up") });
});

test("a red base asks before any agent runs, and a new run takes the branch over once it is mended", async () => {
  const scenario = await startScenario(server, { stories: ["A"], checks: ["test -e A.txt"] });
  expect((await scenario.rest()).run).toMatchObject({
    status: "needs_attention",
    reasonCode: "red_base",
    iterations: 0,
  });

  const { run } = await server.api.run.start.mutate({
    ...scenario.input,
    settings: { ...scenario.input.settings, redBase: "repair" },
  });
  expect((await scenario.get()).run.status).toBe("stopped");
  await expect(server.api.run.resume.mutate({ run: scenario.run })).rejects.toThrow(`The later run ${run.id}`);
});

test("under repair, a set-up that cannot pass yet does not keep the agent out", async () => {
  const settings = { setup: "test -e A.txt", setupInputs: ["A.txt"], redBase: "repair" };
  const scenario = await startScenario(server, { stories: ["A"], checks: ["true"], settings });
  expect((await scenario.rest()).stories[0]).toMatchObject({ status: "done", proof: "verified" });
});

test("a change that weakens the checks waits for a person; one that adds tests does not", async () => {
  const files = { "check.sh": "exit 0\n", "tests/a.test.js": "test('a', () => {});\n" };
  const agent = `
    case $RALPH_STORY_ID/$RALPH_STORY_ITERATION in
      adds/*) echo "test('b', () => {});" >> tests/a.test.js; echo true > other.sh ;;
      deletes/1) rm tests/a.test.js ;;
      deletes/2) cat; git checkout -q ralph/demo~1 -- tests ;;
      alters/*) echo true >> check.sh ;;
    esac; ${WORK}`;
  const scenario = await startScenario(server, {
    stories: ["adds", "deletes", "alters"],
    agent,
    files,
    checks: ["sh check.sh"],
  });
  const { run } = scenario;
  const { stories } = await scenario.rest();
  expect(stories.map(({ hold }) => hold?.findings)).toEqual([
    undefined,
    ["deletes the test file tests/a.test.js"],
    ["changes check.sh, which a check runs"],
  ]);

  await server.api.story.approve.mutate({ run, story: "alters", commit: stories[2].work.commit });
  await server.api.story.reject.mutate({ run, story: "deletes", note: "Keep that test." });
  expect((await scenario.rest()).run.status).toBe("completed");
  expect((await scenario.outputs("deletes"))[1]).toContain("Keep that test.");
  expect(scenario.file("tests/a.test.js")).toContain("test('b'");
});

test("a reviewer gets the diff, an unmet criterion goes back, and the reviewer's edits are dropped", async () => {
  const agent = `grep -q 'say hello' && echo hello > A.txt || echo draft > A.txt; ${DONE}`;
  const reviewAgentCommand = `touch review.txt; grep -q '^+hello' && ${verdict(true, "A.txt:1")} || ${verdict(false, "It must say hello")}`;
  const scenario = await startScenario(server, {
    stories: ["A"],
    agent,
    settings: { review: true, reviewAgentCommand },
  });
  expect((await scenario.rest()).run).toMatchObject({ status: "completed", iterations: 2 });
  expect((await scenario.iterations("A")).map(({ iteration }) => iteration.step)).toEqual([
    "implement",
    "review",
    "implement",
    "review",
  ]);
  expect(scenario.hub("ls-tree", "--name-only", "ralph/demo").split("\n")).toEqual([
    "A.txt",
    "prd.json",
    "progress.txt",
  ]);
});

test("a claim with no change is reviewed, and without a well-formed verdict waits for a person", async () => {
  const agent = `cat; if [ $RALPH_STEP/$RALPH_STORY_ID = review/A ]; then ${verdict(true, "It is there")}; else ${DONE}; fi`;
  const scenario = await startScenario(server, { stories: ["A", "B"], agent });
  const detail = await scenario.rest();
  expect(statuses(detail)).toEqual({ A: "done", B: "needs_attention" });
  expect(detail.stories[1].hold).toEqual({ kind: "no_verdict", unchanged: true });
});

test("a story's own check binds that story", async () => {
  const stories = [{ id: "A", checks: ["test -e missing.txt"] }, "B"];
  const scenario = await startScenario(server, { stories, settings: { maxStoryIterations: 1 } });
  expect(statuses(await scenario.rest())).toEqual({ A: "failed", B: "done" });
});

test("output that Postgres cannot store as text ends no run", async () => {
  const agent = `printf 'a\\0b\\377\\n' | tee -a progress.txt /dev/stderr; ${WORK}`;
  const checks = ["[ ! -e A.txt ] || ! printf 'x\\0y'"];
  const scenario = await startScenario(server, {
    stories: ["A", "B"],
    agent,
    checks,
    settings: { maxStoryIterations: 2 },
  });
  expect(statuses(await scenario.rest())).toEqual({ A: "failed", B: "done" });
});
