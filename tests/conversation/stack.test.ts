import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parsePrd } from "@/core/prd/parse";
import { prdOf, startScenario, statuses, watchRun } from "../engine/scenario";
import { git, makeRepository, requireProgram, startServer, temporaryFolder, writeFiles } from "../support";
import { ASKER, FULL_DRAFT, makeWritersRepository, WRITER } from "./agents";
import { openTerminal } from "./terminal";

const hasTerminal = Boolean(requireProgram("script"));
let server = null;
beforeAll(async () => {
  server = await startServer({ slots: 1 });
});
afterAll(() => server?.stop());

describe.skipIf(!requireProgram("bwrap"))("questions", () => {
  test("with one slot the others go on, and an answer from the command line reaches the agent", async () => {
    const settings = { maxStoryIterations: 1 };
    const scenario = await startScenario(server, { stories: ["A", "B"], agent: ASKER, settings });
    const { run } = scenario;
    expect(statuses(await scenario.rest())).toEqual({ A: "needs_attention", B: "done" });
    expect((await server.cli(["answer", run])).stdout).toMatch(
      /A asks:\nWhich database.*\n +1\. Postgres\n +2\. SQLite/,
    );
    expect(await server.cli(["answer", run, "B", "yes"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not waiting"),
    });

    expect((await server.cli(["answer", run, "a", "2"])).code).toBe(0);
    expect((await scenario.rest()).run.status).toBe("completed");
    expect(scenario.file("answer.txt")).toBe("The person:\n> SQLite");
    expect(scenario.file("begun.txt")).toBe("begun");
    expect(await scenario.actions()).toContain("story.answered");
  });

  function follow(name) {
    const cwd = makeRepository({ "prd.json": prdOf(["A"]), "docs/storage.md": "" });
    return { cwd, ...openTerminal(server, ["run", "--agent-command", ASKER, "--name", name], cwd) };
  }

  test.skipIf(!hasTerminal)("`run` asks on its terminal, where Tab completes a file", async () => {
    const { cwd, shows, type, ended } = follow("typed");
    await shows("There are two ways.", "2. SQLite", "\n> ");
    type("As in @stor\t");
    await shows("@docs/storage.md");
    type("\r");
    expect(await ended).toBe(0);
    expect(git(cwd, "show", "ralph/demo:answer.txt")).toMatch(/> As in @docs\/storage.md\n.*read: docs\/storage.md$/);
  });

  test.skipIf(!hasTerminal)("`run` stops asking once the question is answered elsewhere", async () => {
    const { shows, ended } = follow("elsewhere");
    await shows("2. SQLite", "\n> ");
    await server.api.conversation.answer.mutate({ run: "elsewhere", story: "A", text: "Postgres" });
    await shows("dealt with elsewhere");
    expect(await ended).toBe(0);
  });
});

describe.skipIf(!requireProgram("bwrap"))("chats about a PRD", () => {
  const settings = { agentCommand: WRITER };
  let projectId = "";
  beforeAll(async () => {
    const source = makeWritersRepository({ "team/house-style/SKILL.md": "\uFEFF---\r\nname: x\r\n---\r\nRhyme.\r\n" });
    projectId = (await server.api.project.add.mutate({ source })).id;
  });

  async function open(starting) {
    const chat = watchRun(server, (await starting).run);
    const { run } = chat;
    const { writing, conversation, evidence } = server.api;
    const draft = () => writing.draft.query({ run });
    await chat.rest();
    return {
      ...chat,
      draft,
      prompt: async () =>
        JSON.stringify(await evidence.prompt.query({ jobId: (await chat.iterations("DRAFT")).at(-1).id })),
      say: (text) => conversation.answer.mutate({ run, story: "DRAFT", text }).then(chat.rest),
      accept: ({ messageCount, review }) => writing.accept.mutate({ run, messageCount, prdVersion: review.prdVersion }),
    };
  }
  const write = (idea, more = {}) =>
    open(server.api.writing.start.mutate({ projectId, idea, settings: { ...settings, ...more } }));
  const openChats = async () => (await server.api.writing.list.query({ projectId })).map(({ run }) => run);

  test("a chat only reads, stays out of the runs, and becomes one PRD: the draft that the person saw", async () => {
    const chat = await write("Greet people, as in @src/hello.js", { setup: "false", checks: [{ command: "false" }] });
    expect(await chat.prompt()).toMatch(/Cut it into stories.*should read: src\/hello.js/);
    expect(await chat.outputs("DRAFT")).toEqual([expect.not.stringContaining("can be written")]);
    expect(await openChats()).toEqual([chat.run]);
    expect(JSON.stringify(await server.api.home.overview.query())).not.toContain(chat.run);
    expect(await server.api.project.test.query({ projectId })).toBeNull();

    const first = await chat.draft();
    expect((await chat.say("Yes, again")).run.status).toBe("needs_attention");
    await expect(chat.accept(first)).rejects.toThrow("has written again");
    const second = await chat.draft();
    const results = await Promise.allSettled([chat.accept(second), chat.accept(second)]);
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    const prd = await server.api.prd.get.query({ prdId: (await chat.draft()).acceptedAs });
    expect(prd).toMatchObject({ path: "tasks/prd-greetings.md", version: 1, text: `${FULL_DRAFT}\n` });
    expect(await openChats()).toEqual([]);

    const twin = await write("The same");
    const { prdId } = await twin.accept(await twin.draft());
    expect((await server.api.prd.get.query({ prdId })).path).toBe("tasks/prd-greetings-2.md");
  });

  test("a project's own skill takes the place of ours, and a discarded chat leaves the list", async () => {
    await expect(write("Greet", { prdSkill: "none" })).rejects.toThrow("It has team/house-style");
    const chat = await write("Greet", { prdSkill: "house-style" });
    expect(await chat.prompt()).toContain("Rhyme.");
    expect(await chat.prompt()).not.toMatch(/Cut it into stories|name: x/);
    await server.api.writing.discard.mutate({ run: chat.run });
    expect(await openChats()).toEqual([]);
    await expect(chat.accept(await chat.draft())).rejects.toThrow("discarded");
  });

  test("a chat that waits does not keep its project from being archived, and goes on afterwards", async () => {
    const chat = await write("Greet");
    const archive = (isArchived) => server.api.project.archive.mutate({ projectId, isArchived });
    await archive(true);
    await expect(chat.say("Yes")).rejects.toThrow("archived");
    await archive(false);
    await chat.say("Yes");
    await server.api.writing.discard.mutate({ run: chat.run });
  });

  const headings = [..."ABCD"].map((id) => `### \`${id}\`: Story ${id}\n\n**Acceptance Criteria:**\n- [ ] It works\n`);
  test.each([
    ["prd.json", prdOf([..."ABCD"].map((id, index) => ({ id, priority: index + 1 })))],
    ["prd.md", `# PRD: Demo\n\n## User Stories\n\n${headings.join("\n")}`],
  ])("dependencies and then a split are proposed for a %s, and change it only once accepted", async (path, text) => {
    const { api } = server;
    const { prdId } = await api.prd.import.mutate({ projectId, path, text });
    const graph = async () =>
      (await api.prd.get.query({ prdId })).stories.map(({ id, dependsOn }) => [id, ...dependsOn]);
    const parallel = await open(api.writing.propose.mutate({ prdId, settings }));
    expect(await parallel.prompt()).toContain("## D: Story D");
    expect((await parallel.draft()).review.problem).toContain("cycle");
    await expect(parallel.accept(await parallel.draft())).rejects.toThrow("cycle");
    await parallel.say("Please mend it");
    const seen = await parallel.draft();
    expect(seen.review.saving).toMatchObject({ roundsBefore: 4, rounds: [["A"], ["B", "C", "D"]], storyMs: null });

    await api.prd.edit.mutate({
      prdId,
      baseVersion: 1,
      changes: [{ type: "update", id: "B", fields: { notes: "Mine" } }],
    });
    await expect(parallel.accept(seen)).rejects.toThrow("edited since you looked");
    expect(await graph()).toEqual([["A"], ["B"], ["C"], ["D"]]);
    await parallel.accept(await parallel.draft());
    expect((await api.prd.get.query({ prdId })).stories[1].notes).toBe("Mine\nLikely files: src/B.js");

    await expect(api.writing.propose.mutate({ prdId, storyId: "Z", settings })).rejects.toThrow('no story "Z"');
    const split = await open(api.writing.propose.mutate({ prdId, storyId: "A", settings }));
    await split.accept(await split.draft());
    expect(await graph()).toEqual([["Aa"], ["Ab", "Aa"], ["B", "Ab"], ["C", "Ab"], ["D", "Ab"]]);
  });

  test.skipIf(!hasTerminal)("`prd create` holds the chat on a terminal, and writes the file", async () => {
    const [cwd, skill] = [makeWritersRepository(), temporaryFolder("skill")];
    writeFiles(skill, { "SKILL.md": "Be brief." });
    const args = ["prd", "create", "--agent-command", WRITER, "--prd-skill", skill, "--output", "plans/new.json"];
    const { shows, type, ended } = openTerminal(server, args, cwd);
    await shows("What do you want to build?", "\n> ");
    type("Greet people\r");
    await shows("Goodbye too?", "1. Yes, again", "The draft has 1 story", "\n> ");
    type("1\r");
    await shows("The draft has 2 stories", "\n> ");
    type("/draft\r");
    await shows("### US-002: Say goodbye", "\n> ");
    type("/accept\r");
    await shows("Wrote plans/new.json, with 2 stories.");
    expect(await ended).toBe(0);
    const written = parsePrd({ path: "new.json", text: readFileSync(join(cwd, "plans/new.json"), "utf8") });
    expect(written).toEqual(parsePrd({ path: "new.md", text: FULL_DRAFT }));

    expect(await server.cli(args, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("exists. --force"),
    });
    expect(await server.cli(["prd", "create", "Greet"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("needs a terminal"),
    });
    expect(existsSync(join(cwd, "tasks"))).toBe(false);
  });
});
