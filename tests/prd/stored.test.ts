import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openTerminal } from "../conversation/terminal";
import { DONE, prdOf, startScenario, statuses, WORK, watchRun } from "../engine/scenario";
import {
  git,
  makeRepository,
  requireProgram,
  startServer,
  type TestServer,
  temporaryFolder,
  writeFiles,
} from "../support";

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ slots: 2 });
});
afterAll(() => server?.stop());

async function newProject(files = {}) {
  const repository = makeRepository(files);
  const { id: projectId } = await server.api.project.add.mutate({ source: repository });
  return { repository, projectId };
}
const update = (id, fields) => ({ type: "update", id, fields });

/** Runs the command line in a folder, and fails unless it exits with `code`. */
async function cli(cwd, args, { code = 0, env = {} } = {}) {
  const result = await server.cli(args, { cwd, env });
  expect(result.code, result.stdout + result.stderr).toBe(code);
  return result;
}

/** An EDITOR that runs a sed script on the file. */
function editorThat(script) {
  const folder = temporaryFolder("editor");
  writeFiles(folder, { edit: `#!/bin/sh\nsed '${script}' "$1" > "$1.new" && mv "$1.new" "$1"\n` });
  return { EDITOR: join(folder, "edit") };
}

describe("a stored PRD", () => {
  test("two people's edits go together, unless they are to the same field", async () => {
    const { projectId } = await newProject({ "prd.json": prdOf(["A", "B"]) });
    const { prdId } = await server.api.prd.import.mutate({ projectId, path: "prd.json" });
    const edit = (change) => server.api.prd.edit.mutate({ prdId, baseVersion: 1, changes: [change] });
    await Promise.all([edit(update("A", { title: "Mine" })), edit(update("A", { notes: "Theirs" }))]);
    await expect(edit(update("A", { title: "Late" }))).rejects.toThrow("the title of A was changed");
    const stale = { projectId, path: "prd.json", text: prdOf(["A"]), baseVersion: 1 };
    await expect(server.api.prd.import.mutate(stale)).rejects.toThrow("has saved version 3");

    expect((await server.api.prd.get.query({ prdId })).stories[0]).toMatchObject({ title: "Mine", notes: "Theirs" });
    const { versions } = await server.api.prd.versions.query({ prdId });
    expect(versions.map(({ summary }) => summary).sort()).toEqual([
      "Changed the note of A",
      "Changed the title of A",
      "Imported prd.json",
    ]);
    expect((await server.api.prd.version.query({ prdId, version: 1 })).text).toBe(prdOf(["A", "B"]));
    expect((await server.api.prd.export.query({ prdId, to: "markdown" })).text).toContain("`A`: Mine");
  });

  test("a large one, which is edited in a thread, is changed and refused as any other", async () => {
    const stories = ["A", "B", "C"].map((id) => ({ id, description: "word ".repeat(20_000) }));
    const { api } = server;
    const { id: projectId } = await api.project.add.mutate({ source: makeRepository() });
    const { prdId } = await api.prd.import.mutate({ projectId, path: "prd.json", text: prdOf(stories) });
    const move = (id) => api.prd.edit.mutate({ prdId, baseVersion: 1, changes: [{ type: "move", id, before: "A" }] });
    await expect(move("Z")).rejects.toThrow('There is no story "Z"');
    await move("C");
    expect((await api.prd.get.query({ prdId })).stories.map(({ id }) => id)).toEqual(["C", "A", "B"]);
  });

  test("a deleted story's id is not given out again, and another PRD at the same path is another PRD", async () => {
    const { projectId } = await newProject();
    const file = { projectId, path: "prd.json" };
    const { prdId } = await server.api.prd.import.mutate({ ...file, text: prdOf(["US-1", "US-2"]) });
    await server.api.prd.edit.mutate({ prdId, baseVersion: 1, changes: [{ type: "delete", id: "US-2" }] });
    const added = await server.api.prd.edit.mutate({
      prdId,
      baseVersion: 2,
      changes: [{ type: "add", story: { title: "New" } }],
    });
    expect(added.differences).toMatchObject([{ id: "US-3", kind: "added" }]);
    const other = await server.api.prd.import.mutate({ ...file, text: prdOf(["US-1"], { name: "Next" }) });
    expect(other.prdId).not.toBe(prdId);
    await server.api.prd.remove.mutate({ prdId: other.prdId });
    expect(await server.api.prd.list.query({ projectId })).toMatchObject([{ prdId, version: 3 }]);
    expect((await server.api.prd.preview.mutate({ ...file, text: '{\n"userStories": []}' })).problem).toContain(
      "no stories",
    );
  });

  test("it is run by its id, and importing it again keeps what the run has done", async () => {
    const { projectId } = await newProject();
    const file = { projectId, path: "tasks/prd.json" };
    const { prdId } = await server.api.prd.import.mutate({ ...file, text: prdOf(["A", "B"]) });
    async function run() {
      const started = await server.api.run.start.mutate({
        projectId,
        prds: [{ prdId }],
        settings: { agentCommand: `date +%N >> log; ${DONE}` },
      });
      const watched = watchRun(server, started.run);
      expect((await watched.rest()).run.status).toBe("completed");
      return watched.subjects();
    }
    expect(await run()).toEqual(["feat: A - Story A", "feat: B - Story B"]);

    const text = prdOf([{ id: "A", notes: "Later" }, "B", "C"]);
    const { reading } = await server.api.prd.preview.mutate({ ...file, text });
    expect(reading.updates.differences).toMatchObject([
      { id: "A", fields: ["notes"] },
      { id: "C", kind: "added" },
    ]);
    await server.api.prd.import.mutate({ ...file, text });
    await server.api.prd.edit.mutate({ prdId, baseVersion: 2, changes: [{ type: "reset", id: "B" }] });
    expect(await run()).toEqual(["feat: B - Story B", "feat: C - Story C"]);
    const { runs, stories } = await server.api.prd.get.query({ prdId });
    expect([runs.length, stories.map(({ passes }) => passes)]).toEqual([2, [true, true, true]]);
    await expect(server.api.prd.remove.mutate({ prdId })).rejects.toThrow("has been run");

    const fromFile = await server.api.run.start.mutate({
      projectId,
      prds: [{ path: file.path, text: prdOf(["A"]) }],
      settings: { agentCommand: WORK },
    });
    expect(fromFile.notices.at(-1)).toContain("differs from version 3");
  });

  test("a file that is not UTF-8 is refused as a PRD, and keeps its bytes as the progress file", async () => {
    const cwd = makeRepository({ "prd.json": prdOf(["A"]) });
    for (const name of ["plan.md", "progress.txt"]) writeFileSync(join(cwd, name), "- [ ] Café\n", "latin1");
    git(cwd, "add", "-A");
    git(cwd, "commit", "-m", "Latin-1");
    await cli(cwd, ["run", "--agent-command", WORK]);
    expect(git(cwd, "diff", "--numstat", "main", "ralph/demo", "progress.txt")).toBe("4\t0\tprogress.txt");
    const { id: projectId } = await server.api.project.add.mutate({ source: cwd });
    await expect(server.api.prd.import.mutate({ projectId, path: "plan.md" })).rejects.toThrow("It is not UTF-8");
  });

  test("a run that is going takes added, changed, deleted and moved stories, and so does its branch", async () => {
    const agent = `if [ $RALPH_STORY_ID = A ] && ! grep -q Goodbye; then echo begun > begun.txt; echo waiting; sleep 600; fi; ${WORK}`;
    const scenario = await startScenario(server, {
      stories: ["A", "B", "C"],
      agent,
      checks: ["! grep Forbidden prd.json"],
    });
    await scenario.printed("A", "waiting");
    const [{ prdId }] = (await scenario.get()).prds;
    const changes = [
      { type: "delete", id: "B" },
      { type: "add", story: { id: "D", title: "Story D" } },
      { type: "move", id: "D", before: "C" },
    ];
    expect((await server.api.prd.edit.mutate({ prdId, baseVersion: 1, changes })).runIds).toEqual([scenario.run]);
    expect((await scenario.story("A")).status).toBe("running");
    await cli(scenario.repository, ["story", "edit", "a", "--run", scenario.run, "-a", "Says Goodbye"]);

    const detail = await scenario.rest();
    expect(statuses(detail)).toEqual({ A: "done", B: "skipped", D: "done", C: "done" });
    expect(await scenario.subjects()).toEqual(["feat: A - Story A", "feat: D - Story D", "feat: C - Story C"]);
    expect(scenario.file("begun.txt")).toBe("begun");
    expect(`${scenario.file("prd.json")}\n`).toBe((await server.api.prd.get.query({ prdId })).text);
    expect(git(scenario.repository, "status", "--porcelain")).toBe("");

    // An edit reaches a run that has ended only when that is asked for.
    const later = await server.api.prd.edit.mutate({
      prdId,
      baseVersion: 3,
      changes: [{ type: "add", story: { id: "E", title: "Story E" } }],
    });
    expect(later.runIds).toEqual([]);
    await server.api.prd.updateRun.mutate({ prdId, run: scenario.run });
    expect(statuses(await scenario.rest())).toMatchObject({ E: "done" });
    expect(scenario.file("prd.json")).toContain("Story E");

    // An edit that a check refuses stays out, and fails no story. With no story left, one is checked by itself.
    async function note(baseVersion, notes, ...more) {
      const changes = [update("E", { notes }), ...more];
      await server.api.prd.edit.mutate({ prdId, baseVersion, run: scenario.run, changes });
      return (await scenario.rest()).run.status;
    }
    expect(await note(4, "Forbidden", { type: "add", story: { id: "F", title: "Story F" } })).toBe("failed");
    expect(await scenario.story("F")).toMatchObject({ status: "done", iterations: 1 });
    expect(scenario.file("prd.json")).not.toContain("Forbidden");
    expect(await note(5, "Allowed")).toBe("completed");
    expect((await scenario.subjects()).slice(3)).toEqual([
      "feat: E - Story E",
      "feat: F - Story F",
      "chore: edit prd.json",
    ]);
    expect(`${scenario.file("prd.json")}\n`).toBe((await server.api.prd.get.query({ prdId })).text);
  });
});

describe("the command line", () => {
  test("init, story add and run are a whole first use, with hints before the run", async () => {
    const repository = makeRepository();
    const story = (...args) => cli(repository, ["story", ...args]);
    await cli(repository, ["init"]);
    await story("add", "-t", "Cart", "-a", "Adds an item", "-a", "Counts them");
    expect((await story("add", "-t", "Pay", "-p", "0")).stdout).toContain("hint: US-002: It has no criteria");
    await story("add", "-t", "Ship", "--depends-on", "1");
    const read = () => readFileSync(join(repository, "prd.json"), "utf8");
    const before = read();
    await story("done", "us-001");
    expect(read()).toBe(before.replace("false", "true"));
    await story("reset", "1");
    expect((await cli(repository, ["story", "edit", "1", "--depends-on", "3"], { code: 2 })).stderr).toContain("cycle");
    await cli(repository, ["story", "add"], { code: 2 });
    expect(read()).toBe(before);
    await story("delete", "3");
    expect(JSON.parse((await story("list", "--json")).stdout).stories.map(({ id }) => id)).toEqual([
      "US-002",
      "US-001",
    ]);

    const run = ["run", "--agent-command", WORK];
    expect((await cli(repository, [...run, "--dry-run"])).stdout).toContain("what done means: US-002.");
    expect((await cli(repository, run)).stdout).toContain("what done means: US-002.");
  });

  test.runIf(requireProgram("script"))("on a terminal, what is left out is asked for", async () => {
    const repository = makeRepository();
    async function answer(args, ...turns) {
      const terminal = openTerminal(server, ["story", ...args], repository);
      for (const [question, keys] of turns) {
        await terminal.shows(question);
        terminal.type(keys);
      }
      return terminal.ended;
    }
    const typed = [
      ["Title: ", "Cart\r"],
      ["Priority", "soon\r"],
      ["whole number", "3\r"],
      ["- ", "Adds an item\r"],
      ["- ", "\r"],
    ];
    expect(await answer(["add"], ...typed)).toBe(0);
    expect(
      await answer(
        ["edit", "1"],
        ["Title: Cart", "s\r"],
        ["Priority: 3", "\r"],
        ["- Adds an item", "\r"],
        ["- ", "\r"],
      ),
    ).toBe(0);
    expect(await answer(["add", "-t", "Never"], ["Priority", "\x03"])).toBe(2);
    const { userStories } = JSON.parse(readFileSync(join(repository, "prd.json"), "utf8"));
    expect(userStories).toMatchObject([{ title: "Carts", priority: 3, acceptanceCriteria: ["Adds an item"] }]);
  });

  test("a project's template outranks the server's, reaches the agent, and is checked when it is saved", async () => {
    const { repository, projectId } = await newProject({ "prd.json": prdOf(["A", "B"]) });
    const template = (args, options) => cli(repository, ["template", ...args], options);
    writeFiles(repository, { "own.hbs": "\uFEFFServer: {{taskTitle}}\r\n" });
    await template(["edit", "--server", "--file", "own.hbs"]);
    expect((await template(["show"])).stdout).toBe("Server: {{taskTitle}}\n");
    const refused = await template(["edit"], { code: 2, env: editorThat("s/taskTitle/title/") });
    expect(refused.stderr).toMatch(/Your text is kept in .*no variable "title"/s);
    await template(["edit"], { env: editorThat("s/Server/Project/") });
    expect((await template(["render", "B"])).stdout).toMatch(/^Project: Story B\n/);
    await expect(server.api.template.saveForProject.mutate({ projectId, text: "Late", base: "Old" })).rejects.toThrow(
      "Someone else",
    );
    await expect(
      server.api.settings.changeProject.mutate({ projectId, set: { promptTemplate: "{{x}}" } }),
    ).rejects.toThrow('"x"');

    const settings = { agentCommand: `head -1; ${WORK}` };
    const { run } = await server.api.run.start.mutate({ projectId, prds: [{ path: "prd.json" }], settings });
    const watched = watchRun(server, run);
    await watched.rest();
    expect((await watched.outputs("A"))[0]).toContain("Project: Story A");
    await template(["edit", "--server", "--reset"]);
    expect((await server.api.template.get.query({})).source).toBe("default");
  });

  test("progress edit adds, changes and deletes learnings", async () => {
    const { repository, projectId } = await newProject();
    for (const text of ["Use npm", "Wrong", "A diff starts with\n@@ -1 +1 @@"])
      await server.api.learning.add.mutate({ projectId, text });
    const { stdout } = await cli(repository, ["progress", "edit"], {
      env: editorThat("s/npm/pnpm/; /^Wrong/d; s/^@@ new$/&\\\nTests need Redis/"),
    });
    expect(stdout).toContain("1 added, 1 changed, 1 deleted");
    const { learnings } = JSON.parse((await cli(repository, ["progress", "show", "--json"])).stdout);
    expect(learnings.map(({ text }) => text)).toEqual([
      "Use pnpm",
      "A diff starts with\n@@ -1 +1 @@",
      "Tests need Redis",
    ]);
  });
});
