import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScenario, WORK } from "../engine/scenario";
import { queryDatabase } from "../platform/helpers";
import { connectTo, createAdmin, makeRepository, requireProgram, signIn, startServer, waitFor } from "../support";

let server = null;
let projectId = null;
const entries = async (filter = {}, api = server.api) => (await api.audit.list.query(filter)).entries;
const latest = async (action) => (await entries({ action }))[0];
const get = (path, headers = { authorization: `Bearer ${server.token}` }) => fetch(server.url + path, { headers });
const sql = (text) => queryDatabase(server.home, text);

beforeAll(async () => {
  server = await startServer({ slots: 1 });
  await createAdmin(server);
  projectId = (await server.api.project.add.mutate({ source: makeRepository(), name: "Shop" })).id;
});
afterAll(() => server.stop());

describe("the history", () => {
  test.each([
    `UPDATE "AuditEntry" SET summary = 'x'`,
    'DELETE FROM "AuditEntry"',
    'TRUNCATE "AuditEntry"',
    'SET session_replication_role = replica; DELETE FROM "AuditEntry"',
  ])("the database refuses %s", async (statement) => {
    await expect(sql(statement)).rejects.toThrow("append-only");
  });

  test("a change is not stored if its entry cannot be", async () => {
    await sql(`ALTER TABLE "AuditEntry" ADD CONSTRAINT refusal CHECK (action <> 'project.renamed') NOT VALID`);
    await expect(server.api.project.rename.mutate({ projectId, name: "Lost" })).rejects.toThrow();
    await sql('ALTER TABLE "AuditEntry" DROP CONSTRAINT refusal');
    expect((await server.api.project.get.query({ projectId })).name).toBe("Shop");
  });

  test("an entry says who, with which token, from where, before and after", async () => {
    const browser = connectTo(server.url, { cookie: (await signIn(server.url)).cookie, origin: server.url });
    const { token } = await browser.token.create.mutate({ name: "Nightly", scope: "full", days: 1 });
    const { settings } = connectTo(server.url, { authorization: `Bearer ${token}` });
    await settings.changeProject.mutate({ projectId, set: { maxCostUsd: 5, review: true, parallel: 2 } });
    await settings.changeProject.mutate({ projectId, set: { maxCostUsd: 9, parallel: 2 }, unset: ["review"] });
    const entry = await latest("project.configured");
    expect(entry).toMatchObject({
      actorName: "Admin",
      tokenName: "Nightly",
      address: "127.0.0.1",
      projectName: "Shop",
    });
    expect(entry.data).toEqual({ before: { maxCostUsd: 5, review: true }, after: { maxCostUsd: 9 } });
    expect(await entries({ actor: "night" })).toHaveLength(2);
  });

  test("secrets are left out, also where they were typed into a command", async () => {
    const set = (name, value, isSecret) => server.api.variable.set.mutate({ projectId, name, value, isSecret });
    await set("REGION", "north", false);
    await set("REGION", "south", false);
    expect((await latest("variable.set")).data).toMatchObject({
      before: { value: "north" },
      after: { value: "south" },
    });
    await set("REGION", "hidden-one", true);
    await set("REGION", "west", false);
    await set("DB_PASSWORD", "hidden-two", false);
    await server.api.settings.changeProject.mutate({ projectId, set: { setup: "NPM_TOKEN=hidden-three npm ci" } });
    expect((await latest("project.configured")).data.after).toEqual({ setup: "NPM_TOKEN=[redacted] npm ci" });
    expect(JSON.stringify(await sql('SELECT * FROM "AuditEntry"'))).not.toContain("hidden-");
  });

  test("filters narrow it down, and wildcards are text", async () => {
    await server.api.learning.add.mutate({ projectId, text: "Déjà vu at 100%" });
    const summaries = async (filter) => (await entries(filter)).map(({ summary }) => summary);
    expect(await summaries({ search: "DÉJÀ shop" })).toEqual(["Added a learning"]);
    expect(await summaries({ search: "%" })).toEqual(["Added a learning"]);
    const { at } = await latest("learning");
    expect(await summaries({ since: at })).toEqual(["Added a learning"]);
    expect(await summaries({ until: at, action: "learning" })).toEqual([]);
  });

  test("a search finds the starts of words, however far back, and in pages with no gap", async () => {
    // The ids are far enough apart for each size of block to be searched.
    for (const gap of [100_000, 30_000, 3_000, 300, 1]) {
      await sql(`INSERT INTO "AuditEntry" ("actorKind", "actorName", action, summary) VALUES ('user', 'Old', 'far.back', 'Zebra ${gap}');
        SELECT setval('"AuditEntry_id_seq"', currval('"AuditEntry_id_seq"') + ${gap})`);
    }
    const found = [];
    for (let cursor = null; found.length === 0 || cursor; ) {
      const page = await server.api.audit.list.query({ search: "zeb", limit: 2, cursor });
      found.push(...page.entries.map(({ summary }) => summary));
      cursor = page.nextCursor ?? undefined;
      expect(page.entries).not.toEqual([]);
    }
    expect(found).toEqual(["Zebra 1", "Zebra 300", "Zebra 3000", "Zebra 30000", "Zebra 100000"]);
    expect(await entries({ search: "ebra" })).toEqual([]);

    await sql(`INSERT INTO "AuditEntry" ("actorKind", "actorName", action, summary, data) VALUES
      ('user', 'Odd', 'odd.words', 'It''s in C:\\temp & 日本語の文', jsonb_build_object('text', E'one\\ntwo ' || repeat('y', 9000)))`);
    for (const search of ["it's", "C:\\temp", "temp &", "本語", "two", "y".repeat(200)]) {
      expect(await entries({ search }), search).toMatchObject([{ action: "odd.words" }]);
    }
    expect(await entries({ action: "') | !'\\" })).toEqual([]);
    expect(await server.api.audit.topics.query()).toEqual(expect.arrayContaining(["far", "odd", "project"]));
  });

  test("a viewer sees their project and themselves, and nobody else's address", async () => {
    const other = await server.api.project.add.mutate({ source: makeRepository(), name: "Other" });
    const viewer = { name: "Viewer", email: "viewer@example.com", password: "another test password" };
    const { link } = await server.api.people.invite.mutate({ email: viewer.email, roles: { [projectId]: "viewer" } });
    const body = JSON.stringify({ ...viewer, token: new URL(link).searchParams.get("token") });
    await fetch(`${server.url}/api/link/redeem`, { method: "POST", body });
    const headers = { cookie: (await signIn(server.url, viewer)).cookie, origin: server.url };
    const api = connectTo(server.url, headers);

    const seen = await entries({}, api);
    const [own, foreign] = [true, false].map((is) => seen.filter(({ actorName }) => (actorName === "Viewer") === is));
    expect(own.map(({ action }) => action)).toContain("account.signed_in");
    expect(new Set(foreign.map((entry) => `${entry.projectName} ${entry.address}`))).toEqual(new Set(["Shop null"]));
    expect(await entries({ search: "127.0.0.1", actor: "Admin" }, api)).toEqual([]);
    expect((await (await get("/api/audit.jsonl", headers)).text()).trim().split("\n").map(JSON.parse)).toEqual(seen);
    expect((await get(`/api/audit.csv?projectId=${other.id}`, headers)).status).toBe(404);
  });

  test("cells of the CSV stay text", async () => {
    await sql(`INSERT INTO "AuditEntry" ("actorKind", "actorName", action, summary, "runId", "storyKey")
      VALUES ('user', '=1+1', 'sheet.case', ' @SUM(A1), "quoted"', '12e345678901', '1.10')`);
    const bytes = Buffer.from(await (await get("/api/audit.csv?action=sheet")).arrayBuffer());
    const [header, row] = bytes.toString().split("\r\n");
    expect(header).toMatch(/^\uFEFF"id","at",/);
    for (const cell of [`"'=1+1"`, `"' @SUM(A1), ""quoted"""`, `"'12e345678901"`, `"'1.10"`])
      expect(row).toContain(cell);
  });

  test("the command prints all of a long history, each entry once", async () => {
    await sql(`INSERT INTO "AuditEntry" ("actorKind", "actorName", action, summary)
      SELECT 'system', 'Test', 'bulk.made', n || E'\\x1b[2J' FROM generate_series(1, 2000) n`);
    const audit = async (...args) => (await server.cli(["audit", "--action", "bulk", ...args])).stdout;
    const all = JSON.parse(await audit("--json"));
    expect(all.entries.map(({ summary }) => Number.parseInt(summary, 10))).toEqual(
      Array.from({ length: 2000 }, (_, n) => 2000 - n),
    );
    expect(JSON.parse(await audit("--json", "--limit", "1"))).toEqual({ entries: [all.entries[0]], hasMore: true });
    expect(JSON.parse(await audit("--json", "--until", "1d"))).toEqual({ entries: [], hasMore: false });
    expect((await audit("--export", "jsonl")).trim().split("\n").map(JSON.parse)).toEqual(all.entries);
    expect(await audit()).toMatch(/bulk\.made +2000\n/);
    expect((await server.cli(["audit", "--since", "2026-02-30"])).code).toBe(2);
  });
});

describe.skipIf(!requireProgram("bwrap"))("a project's life", () => {
  let scenario = null;
  const project = (...args) => server.cli(["project", ...args, "--project", scenario.input.projectId]);
  const jobsOf = ({ run }) => server.api.run.jobs.query({ run, story: "A" });
  const checks = [{ command: "echo proof | tee report.txt", keep: ["report.txt"] }];

  beforeAll(async () => {
    scenario = await startScenario(server, { stories: ["A", "B"], checks, agent: `echo hello; ${WORK}`, once: true });
    await scenario.rest();
  });

  test("a landed commit leads back to its run, story, agent and person", async () => {
    const [{ actorName }] = await entries({ run: scenario.run, action: "run.started" });
    expect(scenario.hub("log", "-1", "--format=%(trailers)", "ralph/demo").split("\n")).toEqual([
      `Ralph-Run: ${scenario.run}`,
      "Ralph-Story: A",
      "Ralph-Agent: command",
      `Ralph-Started-By: ${actorName}`,
    ]);
  });

  test("retention deletes only old output, and only when asked", async () => {
    const recent = await startScenario(server, { stories: ["A", "B"], agent: `echo hello; ${WORK}`, once: true });
    await recent.rest();
    await sql(`UPDATE "Run" SET "endedAt" = now() - interval '31 days' WHERE id = '${scenario.run}'`);
    const [before, jobs, actions] = [await scenario.get(), await jobsOf(scenario), await scenario.actions()];
    const evidence = join(server.home, "evidence", jobs.find(({ kind }) => kind === "checks").id);
    expect(await server.api.retention.get.query()).toEqual({ completedDays: null, unfinishedDays: null });
    expect(existsSync(evidence)).toBe(true);

    await server.api.retention.set.mutate({ completedDays: 1, unfinishedDays: 30 });
    expect((await waitFor(() => latest("run.output_pruned"))).summary).toContain("after 30 days");
    expect(await scenario.outputs("A")).toEqual([expect.stringMatching(/^This output was deleted on .*30 days\.$/)]);
    expect(existsSync(evidence)).toBe(false);
    expect(await scenario.get()).toEqual(before);
    expect(await scenario.actions()).toEqual([...actions, "run.output_pruned"]);
    expect((await recent.outputs("A"))[0]).toContain("hello");
  });

  test("an archived project starts and resumes nothing, until it is brought back", async () => {
    expect((await project("archive")).code).toBe(0);
    await expect(server.api.run.start.mutate(scenario.input)).rejects.toThrow("is archived");
    await expect(server.api.run.resume.mutate({ run: scenario.run })).rejects.toThrow("is archived");
    await project("unarchive");
    await server.api.run.resume.mutate({ run: scenario.run, settings: { agentCommand: "echo waiting; sleep 600" } });
    expect((await latest("run.adjusted")).data).toMatchObject({
      before: { runStatus: "stopped", agentCommand: scenario.input.settings.agentCommand },
      after: { agentCommand: "echo waiting; sleep 600" },
    });
  });

  test("deleting waits for its runs to end, takes its hub, and leaves its history", async () => {
    const { projectId } = scenario.input;
    await project("rename", "Old shop");
    for (const args of [["archive"], ["delete", "--yes"]])
      expect((await project(...args)).stderr).toContain("not ended");
    await server.api.run.stop.mutate({ run: scenario.run, force: true });
    await scenario.rest();
    expect((await project("delete")).stderr).toContain("--yes");
    await expect(server.api.project.delete.mutate({ projectId, name: "Shop" })).rejects.toThrow("Old shop");
    const history = await entries({ projectId, limit: 500 });

    expect((await project("delete", "--yes")).code).toBe(0);
    await expect(scenario.get()).rejects.toThrow("no run");
    expect(existsSync(join(server.home, "hubs", `${projectId}.git`))).toBe(false);
    expect(existsSync(join(scenario.repository, "prd.json"))).toBe(true);
    const [last, ...earlier] = await entries({ projectId, limit: 500 });
    expect(last.summary).toBe("Deleted the project Old shop, with 1 run");
    expect(earlier).toEqual(history.map((entry) => ({ ...entry, projectName: null })));
  });
});
