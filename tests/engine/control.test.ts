import { afterAll, beforeAll, expect, test } from "vitest";
import { git, startServer, type TestServer, waitFor, writeFiles } from "../support";
import { DONE, prdOf, startScenario, statuses, WORK, watchRun } from "./scenario";

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ slots: 2 });
});
afterAll(() => server?.stop());

const HANGS_FIRST = `if [ -e begun.txt ]; then ${WORK}; else echo begun > begun.txt; echo waiting; sleep 600; fi`;

function remoteOf({ input }) {
  return [
    "-c",
    `http.extraHeader=Authorization: Bearer ${server.token}`,
    "-c",
    `remote.hub.url=${server.url}/git/${input.projectId}.git`,
  ];
}

test("an abort keeps the work so far, and a resume goes on from it", async () => {
  const scenario = await startScenario(server, {
    stories: ["A"],
    agent: HANGS_FIRST,
    settings: { maxStoryIterations: 1 },
  });
  await scenario.printed("A", "waiting");
  await server.api.run.stop.mutate({ run: scenario.run, force: true });
  expect((await scenario.rest()).run).toMatchObject({ status: "stopped", reasonCode: "aborted" });

  await server.api.run.resume.mutate({ run: scenario.run });
  expect((await scenario.rest()).run.status).toBe("completed");
  expect(scenario.file("begun.txt")).toBe("begun");
  expect(await scenario.actions()).toEqual(
    expect.arrayContaining(["run.abort_requested", "run.stopped", "run.resumed"]),
  );
});

test("the time limit is enforced outside the agent", async () => {
  const scenario = await startScenario(server, { stories: ["A"], agent: "sleep 600", settings: { maxRuntimeMs: 500 } });
  expect((await scenario.rest()).run).toMatchObject({ status: "stopped", reasonCode: "time_limit" });
});

test("a story that never claims done uses up its own iterations only, and its work is kept", async () => {
  const agent = `[ $RALPH_STORY_ID = B ] && { ${WORK}; } || echo $RALPH_ITERATION >> tries.txt`;
  const scenario = await startScenario(server, {
    stories: ["A", "B"],
    agent,
    settings: { maxStoryIterations: 2, delayMs: 50 },
  });
  const detail = await scenario.rest();
  expect(statuses(detail)).toEqual({ A: "failed", B: "done" });
  expect(scenario.hub("show", `${detail.stories[0].work.commit}:tries.txt`)).toBe("1\n2");
});

test("a person takes a story over, and their commits land through the checks", async () => {
  const scenario = await startScenario(server, {
    stories: ["A"],
    agent: HANGS_FIRST,
    checks: ["! test -e broken.txt"],
  });
  const { repository } = scenario;
  const target = { run: scenario.run, story: "a" };
  await scenario.printed("A", "waiting");
  await server.api.story.takeover.mutate(target);
  const work = await waitFor(() => server.api.story.work.query(target).then((found) => !found.busy && found));
  git(repository, ...remoteOf(scenario), "fetch", "hub", work.commit);
  git(repository, "checkout", "-b", "mine", work.commit);
  writeFiles(repository, { "mine.txt": "by hand\n" });
  git(repository, "add", "--all");
  git(repository, "commit", "--message=Finish");

  for (const ref of ["refs/heads/ralph/demo", "refs/heads/other", "refs/tags/v1"]) {
    expect(() => git(repository, ...remoteOf(scenario), "push", "hub", `HEAD:${ref}`)).toThrow("hidden ref");
  }
  git(repository, ...remoteOf(scenario), "push", "hub", "HEAD:refs/incoming/mine");
  await server.api.story.handback.mutate({ ...target, commit: git(repository, "rev-parse", "HEAD"), to: "checks" });
  expect((await scenario.rest()).stories[0]).toMatchObject({ status: "done", proof: "verified", iterations: 1 });
  expect(["begun.txt", "mine.txt"].map(scenario.file)).toEqual(["begun", "by hand"]);
});

test("a landed story is reverted or redone as a checked commit, and a follow-up reopens the run", async () => {
  const stories = ["A", { id: "B", dependsOn: ["A"] }, { id: "C", dependsOn: ["B"] }];
  const scenario = await startScenario(server, { stories, agent: `cat; ${WORK}`, checks: ["true"] });
  const { run } = scenario;
  await scenario.rest();

  expect((await server.api.story.revert.mutate({ run, story: "A", redo: true })).dependents).toEqual(["B", "C"]);
  await scenario.rest();
  await server.api.story.revert.mutate({ run, story: "C" });
  await scenario.rest();
  await server.api.run.followUp.mutate({ run, text: "Add a greeting" });
  const detail = await scenario.rest();

  expect(detail.run.status).toBe("completed");
  expect((await scenario.subjects()).slice(3)).toEqual([
    'revert: A - Revert "Story A"',
    "feat: A - Story A",
    'revert: C - Revert "Story C"',
    "feat: FOLLOW-UP-1 - Add a greeting",
  ]);
  expect(scenario.hub("ls-tree", "--name-only", "ralph/demo")).toBe(
    "A.txt\nB.txt\nFOLLOW-UP-1.txt\nprd.json\nprogress.txt",
  );
  expect(JSON.parse(scenario.file("prd.json")).userStories.map(({ passes }) => passes)).toEqual([true, true, false]);
  expect((await scenario.story("REVERT-2")).proof).toBe("verified");
});

test("one run covers several PRDs, which need not be committed, with ids that collide", async () => {
  const prds = ["web", "api"].map((name) => ({
    path: `plans/${name}.json`,
    text: prdOf(["A", { id: `${name}-only`, dependsOn: ["A"] }]),
  }));
  const agent = `grep -q passes "$RALPH_PRD_PATH" && touch "$(basename "$RALPH_PRD_PATH")-$RALPH_STORY_ID" && ${DONE}`;
  const scenario = await startScenario(server, {
    stories: ["unused"],
    agent,
    prds,
    select: { stories: ["web/A..api/A"] },
  });
  expect(statuses(await scenario.rest())).toEqual({ "web/A": "done", "web-only": "done", "api/A": "done" });
  expect(JSON.parse(scenario.file("plans/api.json")).userStories.map(({ passes }) => passes)).toEqual([true, false]);
  expect(await scenario.subjects()).toHaveLength(3);
});

test("a PRD without dependencies keeps its order beside one that has them", async () => {
  const graph = { path: "graph.json", text: prdOf(["A", { id: "B", dependsOn: ["A"] }]) };
  const { input, rest } = await startScenario(server, { stories: ["C"] });
  await rest();
  const parallelWith = async (stories) => {
    const prds = [graph, { path: "list.json", text: prdOf(stories) }];
    return (await server.api.run.plan.mutate({ ...input, prds })).settings.parallel;
  };
  expect([await parallelWith(["C", "D"]), await parallelWith(["C"])]).toEqual([1, 3]);
});

test("a PRD that is not committed and fails a check is a red base, since no agent could mend it", async () => {
  const prds = [{ path: "plan.json", text: prdOf(["A"]) }];
  const scenario = await startScenario(server, { stories: ["unused"], prds, checks: ["! test -e plan.json"] });
  expect((await scenario.rest()).run).toMatchObject({ reasonCode: "red_base", iterations: 0 });
});

test("a second run continues on the branch, but not beside an active one", async () => {
  const first = await startScenario(server, { stories: ["A", "B"], settings: { delayMs: 600_000 } });
  await waitFor(async () => (await first.story("A")).status === "done");
  await server.api.run.pause.mutate({ run: first.run });
  expect((await first.rest()).run.status).toBe("paused");
  await expect(server.api.run.start.mutate(first.input)).rejects.toThrow("is still active on ralph/demo");

  await server.api.run.stop.mutate({ run: first.run });
  const { head } = (await first.rest()).run;
  const second = watchRun(server, (await server.api.run.start.mutate(first.input)).run);
  expect((await second.rest()).run).toMatchObject({ status: "completed", baseCommit: head });
  expect(first.hub("log", "--format=%s", "ralph/demo")).toBe("feat: B - Story B\nfeat: A - Story A\nStart");
});

test("a plan shows the order, the proposed checks and the first prompt, and runs nothing", async () => {
  const files = {
    "package.json": '{"scripts":{"test":"node --test"}}',
    "other.json": prdOf([{ id: "Z", dependsOn: ["Y"] }, "Y"], { branchName: "main" }),
  };
  const { input, rest } = await startScenario(server, { stories: [{ id: "A", passes: true }], files });
  await rest();
  const plan = await server.api.run.plan.mutate({
    ...input,
    prds: [{ path: "other.json" }],
    settings: { agentCommand: "true" },
  });
  expect(plan).toMatchObject({ branch: "ralph/demo", checks: [{ command: "npm test" }], settings: { parallel: 3 } });
  expect(plan.stories.map(({ key }) => key)).toEqual(["Y", "Z"]);
  expect(plan.notices[0]).toContain("is the default branch");
  expect(plan.firstPrompt).toContain("Y: Story Y");
  expect((await server.api.run.list.query({ projectId: input.projectId, cursor: null })).runs).toHaveLength(1);
});

test.each([
  [{ select: { labels: ["none"] } }, 'No story has the label "none"'],
  [{ select: { stories: ["B"] } }, "B depends on A, which is neither selected nor done"],
  [{ branch: "--upload-pack=x" }, "is not a name that git accepts"],
  [{ branch: "main/x" }, "cannot have a branch main/x beside main"],
  [{ prds: [{ path: "../prd.json" }] }, "Use a relative path"],
  [{ settings: { agent: "nobody" } }, '"nobody" is not a known agent'],
])("refuses %o before anything starts", async (input, message) => {
  await expect(startScenario(server, { stories: ["A", { id: "B", dependsOn: ["A"] }], ...input })).rejects.toThrow(
    message,
  );
});

test.each([
  ["ext::sh -c true", "Give a git address"],
  ["--upload-pack=true", "Give a git address"],
  ["https://name:secret@127.0.0.1/a.git", "password or token"],
  ["/no/such/folder", "There is no folder"],
])("refuses the project source %s", async (source, message) => {
  await expect(server.api.project.add.mutate({ source })).rejects.toThrow(message);
});

test("a small run is not kept waiting behind a large one", async () => {
  const many = Array.from({ length: 10 }, (_, index) => `S${index}`);
  const large = await startScenario(server, { stories: many, agent: `sleep 0.5; ${WORK}`, settings: { parallel: 10 } });
  const small = await startScenario(server, { stories: ["A"] });
  const [
    { stories },
    {
      stories: [only],
    },
  ] = await Promise.all([large.rest(), small.rest()]);
  const queuedAt = (await small.iterations("A"))[0].createdAt;
  // Two slots may have been on their way to the large run already.
  expect(
    stories.filter(({ startedAt }) => startedAt > queuedAt && startedAt < only.startedAt).length,
  ).toBeLessThanOrEqual(2);
});
