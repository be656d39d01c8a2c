import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { appRouter } from "@/server/router";
import { addPerson, addProjectWithRun, addToken } from "../access/team";
import { DONE, prdOf } from "../engine/scenario";
import {
  createAdmin,
  git,
  makeRepository,
  requireProgram,
  runCli,
  startServer,
  temporaryFolder,
  waitFor,
  writeFiles,
} from "../support";

const AGENT = `dir=ralph-tasks/login; mkdir -p $dir; case $RALPH_STEP in
  research) grep -o 'Use sessions' > $dir/RESEARCH.md ;;
  plan) echo Plan > $dir/PLAN.md; printf '## Section 1\\n\\n- [x] One\\n- [ ] Two\\n' > $dir/PROGRESS.md ;;
  *) if grep -q 'Blue, please'; then echo blue > colour.txt; echo Painted; ${DONE}; else echo '<question>Which colour?</question>'; fi ;;
esac`;

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function text(name, input = {}) {
    const { content, isError } = await client.callTool({ name: `ralph_${name}`, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  return { client, text, json: async (name, input) => JSON.parse(await text(name, input)) };
}

describe.skipIf(!requireProgram("bwrap"))("other programs", () => {
  let [server, own, viewer, other] = [];
  beforeAll(async () => {
    server = await startServer({ slots: 2 });
    await createAdmin(server);
    [own, other] = await Promise.all([addProjectWithRun(server), addProjectWithRun(server)]);
    await server.api.settings.changeServer.mutate({ set: { agentCommand: AGENT } });
    const person = await addPerson(server, "viewer", { roles: { [own.projectId]: "viewer" } });
    viewer = await addToken(server, person);
  });
  afterAll(() => server?.stop());

  const onStdio = (cwd) =>
    connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [resolve("bin/ralph-fleet.js"), "mcp"],
        cwd,
        env: { HOME: temporaryFolder("user"), RALPH_FLEET_HOME: server.home },
      }),
    );
  const overHttp = (headers) =>
    connect(new StreamableHTTPClientTransport(new URL(`${server.url}/api/mcp`), { requestInit: { headers } }));

  test("take a task through its phases on stdio", async () => {
    const { text, json } = await onStdio(makeRepository({ "README.md": "Shop\n" }));
    const name = "login";
    expect(await json("list_tasks")).toEqual({ tasks: [] });
    const created = await json("create_task", { name, prompt: "Add a login" });
    expect(created).toMatchObject({ created: name, phase: "research", taskDir: "ralph-tasks/login" });
    await expect(text("create_task", { name, prompt: "Again" })).rejects.toThrow('task "login" already');
    await expect(text("advance_phase", { name })).rejects.toThrow("RESEARCH.md");
    await text("update_steering", { name, content: "Old words" });
    await text("finish_interactive", { name, context: "Use sessions" });
    await text("update_steering", { name, content: "Be brief" });
    expect(await text("read_document", { name, document: "STEERING.md" })).toBe("Use sessions\n\nBe brief");

    expect(await json("run_task", { name, maxIterations: 2 })).toMatchObject({ started: name });
    const task = await waitFor(() => json("get_task", { name }).then((seen) => seen.status === "blocked" && seen));
    expect(task).toMatchObject({
      ...{ phase: "exec", totalIterations: 2, prompt: "Add a login", currentSection: "Section 1" },
      progress: { checked: 1, unchecked: 1, total: 2 },
    });
    expect(await text("read_document", { name, document: "RESEARCH.md" })).toBe("Use sessions\n");
    expect((await json("list_checklists")).checklists.map((list) => list.name)).toEqual(["static", "tests", "deploy"]);
    const applied = await json("apply_checklist", { name, checklists: ["tests", "unknown"] });
    expect(applied).toEqual({ applied: ["tests"], totalSections: 2 });
    expect(await json("advance_phase", { name, phase: "review" })).toEqual({ from: "exec", to: "review" });
    expect((await json("list_tasks")).tasks).toMatchObject([{ name, phase: "review" }]);
  });

  test("store a PRD, run it, and answer its question over HTTP", async () => {
    const { text, json } = await overHttp({ authorization: `Bearer ${server.token}` });
    await expect(text("list_prds")).rejects.toThrow(own.projectId);
    const project = other.projectId;
    const prd = prdOf(["P"], { name: "Paint", branchName: "ralph/paint" });
    const { prdId } = await json("save_prd", { project, path: "paint.json", text: prd });
    expect(await json("get_prd", { prdId })).toMatchObject({ text: prd, version: 1 });
    const { id: run } = await json("start_run", { project, prdId });
    const reaches = (status) => waitFor(() => json("get_run", { run }).then((seen) => seen.status === status && seen));
    expect(JSON.stringify((await reaches("needs_attention")).stories[0].hold)).toContain("Which colour?");
    await text("answer_question", { run, story: "P", text: "Blue, please" });
    await reaches("completed");
    expect(await text("read_output", { run, jobs: 1 })).toContain("## P, iteration 2 of the run (finished)\nPainted");
  });

  test("run an uncommitted PRD, retry its story, read its changes and fetch them on stdio", async () => {
    const checkout = makeRepository({ "colour.txt": "red\n" });
    writeFiles(checkout, { "prd.json": prdOf(["P"], { branchName: "ralph/blue" }) });
    const { text, json } = await onStdio(checkout);
    const { id: run, checks } = await json("start_run", { checks: ["test -s colour.txt"], maxIterations: 1 });
    expect(checks).toEqual(["test -s colour.txt"]);
    const atRest = () => json("get_run", { run, waitSeconds: 50 });
    await atRest();
    await text("control_story", { run, story: "P", action: "skip" });
    await text("control_story", { run, story: "P", action: "retry", note: "Blue, please" });
    await text("control_run", { run, action: "resume", maxIterations: 2 });
    expect(await atRest()).toMatchObject({ status: "completed", stories: [{ proof: "verified" }] });
    expect(await text("read_changes", { run, story: "P" })).toContain(
      "## colour.txt (modified, +1 -1)\n@@ line 1\n-red\n+blue",
    );
    expect(await text("fetch_branch", { run })).toBe("The work is on the branch ralph/blue.");
    expect(git(checkout, "show", "ralph/blue:colour.txt")).toBe("blue");
  });

  test("have only their token's rights over HTTP", async () => {
    await expect(overHttp({})).rejects.toThrow();
    const { text, json } = await overHttp(viewer.headers);
    expect((await json("list_runs")).runs.map(({ id }) => id)).toEqual([own.run]);
    await expect(text("get_run", { run: other.run })).rejects.toThrow("no run");
    await expect(text("steer_run", { run: own.run, text: "Hello" })).rejects.toThrow("permission");
  });

  async function rest(path, body, headers = viewer.headers) {
    const request = body ? { method: "POST", body: JSON.stringify(body), headers } : { headers };
    const response = await fetch(`${server.url}/api/v1/${path}`, request);
    return [response.status, await response.json()];
  }

  test("call the same procedures by REST", async () => {
    expect(await rest('run/list?statuses=["completed"]&limit=5&search=demo')).toMatchObject([
      200,
      { runs: [{ id: own.run }] },
    ]);
    expect(await rest("project/list")).toMatchObject([200, [{ id: own.projectId }]]);
    const statuses = await Promise.all([
      rest(`run/get?run=${other.run}`),
      rest("run/get"),
      rest("run/list?limit=many"),
      rest("run/list?limt=5"),
      rest(`run/stop?run=${own.run}`),
      rest("run/stop", { run: own.run }),
      rest("run/nothing"),
      rest("run/list", undefined, {}),
    ]);
    expect(statuses.map(([status]) => status)).toEqual([404, 400, 400, 400, 400, 403, 404, 401]);
    const asOwner = { authorization: `Bearer ${server.token}` };
    expect(await rest("run/stop", { run: own.run }, asOwner)).toMatchObject([200, { status: "completed" }]);
  });

  test("find every procedure in a valid OpenAPI document", async () => {
    const [, document] = await rest("openapi.json");
    expect(await new Validator().validate(document)).toEqual({ valid: true });
    expect(Object.keys(document.paths)).toHaveLength(Object.keys(appRouter._def.procedures).length);
    expect(document.paths["/run/get"].get.parameters).toMatchObject([{ name: "run", required: true }]);
  });
});

test.each([
  ["claude", ".claude.json", '{ "theme": "dark" }', '"theme": "dark"'],
  ["codex", ".codex/config.toml", 'model = "mine"\n', 'model = "mine"'],
])("mcp install adds the server for %s, and keeps the rest", async (agent, file, before, kept) => {
  const HOME = temporaryFolder("user");
  writeFiles(HOME, { [file]: before });
  expect((await runCli(["mcp", "install", "--agent", agent], { env: { HOME } })).code).toBe(0);
  const after = readFileSync(join(HOME, file), "utf8");
  expect(after).toContain(kept);
  expect(after).toContain("bin/ralph-fleet.js");
});

test("mcp install leaves a damaged file alone", async () => {
  const HOME = temporaryFolder("user");
  writeFiles(HOME, { ".claude.json": '{ "theme": "dark", "projects": {' });
  expect((await runCli(["mcp", "install"], { env: { HOME } })).code).toBe(2);
  expect(readFileSync(join(HOME, ".claude.json"), "utf8")).toBe('{ "theme": "dark", "projects": {');
});
