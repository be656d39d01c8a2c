import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { pino } from "pino";
import { beforeAll, describe, expect, test } from "vitest";
import { shortPathTo } from "@/node/short-path";
import { startEmbeddedPostgres } from "@/server/database/embedded-postgres";
import { readMigrations } from "@/server/database/migrate";
import { createPool } from "@/server/database/pool";
import { upgradeDatabase } from "@/server/database/upgrade";
import { DONE, startScenario, statuses, watchRun } from "../engine/scenario";
import { queryDatabase, startServerForTest } from "../platform/helpers";
import {
  connectTo,
  createAdmin,
  freePort,
  requireProgram,
  runCli,
  signIn,
  startServer,
  temporaryFolder,
} from "../support";
import { startOwnPostgres, startRedis } from "../support/services";

/** B waits for ever unless the project has GO, which only a restored server is given. */
const AGENT = `test \${#DEPLOY_TOKEN} = 18 || exit 9
if [ "$RALPH_STORY_ID" = B ] && [ -z "$GO" ]; then echo waiting; sleep 600; fi
printf 'tab\\there, back\\\\slash, é\\n'; echo "$RALPH_STORY_ID" > "$RALPH_STORY_ID.txt"; ${DONE}`;

const folder = temporaryFolder("backups");
const file = join(folder, "mid-run.tar.gz");
const restore = (env, ...args) => runCli(["restore", ...args], { env });
const serve = (home) => runCli(["serve", "--port", "0", "--slots", "0"], { env: { RALPH_FLEET_HOME: home } });
let taken = null;

describe.skipIf(!requireProgram("bwrap") || !requireProgram("redis-server"))("a backup taken mid-run", () => {
  beforeAll(async () => {
    const server = await startServer({ slots: 1 });
    try {
      await createAdmin(server);
      const { cookie } = await signIn(server.url);
      const scenario = await startScenario(server, {
        stories: ["A", "B", "C"],
        agent: AGENT,
        checks: [{ command: "echo proof > report.txt", keep: ["report.txt"] }],
        variables: [{ name: "DEPLOY_TOKEN", value: "a-secret-to-decode", isSecret: true }],
      });
      await scenario.printed("B", "waiting");
      const backup = await server.cli(["backup", file]);
      expect(backup.code, backup.stderr).toBe(0);
      taken = {
        cookie,
        run: (await scenario.get()).run,
        landed: (await scenario.story("A")).commit,
        output: await scenario.outputs("A"),
        again: await server.cli(["backup", file]),
        whileServing: await server.cli(["restore", file]),
      };
    } finally {
      await server.kill();
    }
  });

  async function expectToFinishTheRun(env) {
    const home = temporaryFolder("data");
    const restored = await restore({ ...env, RALPH_FLEET_HOME: home }, file);
    expect(restored.stdout, restored.stderr).toContain("Restored 1 project, 1 run and 1 account");
    const { id, projectId } = taken.run;
    const server = await startServerForTest({ home, slots: 1, env });
    const [interrupted] = await server.api.run.jobs.query({ run: id, story: "B" });
    expect(interrupted.status).not.toBe("running");
    await server.api.run.pause.mutate({ run: id });
    await server.api.run.resume.mutate({ run: id, variables: [{ name: "GO", value: "yes", isSecret: false }] });
    await server.api.steering.add.mutate({ run: id, story: "B", text: "Go on", interrupt: true });
    const scenario = watchRun(server, { id, projectId });
    const end = await scenario.rest();

    expect([end.run.status, statuses(end)]).toEqual(["completed", { A: "done", B: "done", C: "done" }]);
    expect(await scenario.subjects()).toEqual(["A", "B", "C"].map((key) => `feat: ${key} - Story ${key}`));
    expect((await scenario.story("A")).commit).toBe(taken.landed);
    expect(await scenario.outputs("A")).toEqual(taken.output);
    scenario.hub("fsck", "--full");
    const checks = (await server.api.run.jobs.query({ run: id, story: "A" })).find(({ kind }) => kind === "checks");
    const headers = { authorization: `Bearer ${server.token}` };
    expect(await (await fetch(`${server.url}/api/jobs/${checks.id}/evidence/0`, { headers })).text()).toBe("proof\n");
    await expect(connectTo(server.url, { cookie: taken.cookie }).account.me.query()).rejects.toMatchObject({
      data: { code: "UNAUTHORIZED" },
    });
    expect((await signIn(server.url)).cookie).not.toBe("");
    const { entries } = await server.api.audit.list.query({ action: "server" });
    expect(entries.map(({ action }) => action)).toEqual(["server.restored", "server.backup_taken"]);
    return server;
  }

  test("restores to an embedded server that finishes the run", async () => {
    const { home } = await expectToFinishTheRun({});
    await expect(queryDatabase(home, 'DELETE FROM "AuditEntry"')).rejects.toThrow("append-only");
  });

  test("moves an embedded installation to a fleet's Postgres and Redis", async () => {
    const port = await freePort();
    await startRedis(port);
    const env = {
      RALPH_FLEET_DATABASE_URL: await startOwnPostgres(),
      RALPH_FLEET_REDIS_URL: `redis://127.0.0.1:${port}`,
    };
    const { home } = await expectToFinishTheRun(env);
    expect(existsSync(join(home, "postgres"))).toBe(false);
    const beside = await restore({ ...env, RALPH_FLEET_HOME: temporaryFolder("data") }, file, "--force");
    expect(beside.stderr).toContain("Another Ralph Fleet server is using this database");
  });

  test("is private, replaces no file, and is not restored under a running server", () => {
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readdirSync(folder)).toEqual(["mid-run.tar.gz"]);
    expect(taken.again).toMatchObject({ code: 2, stderr: expect.stringContaining("exists") });
    expect(taken.whileServing).toMatchObject({ code: 2, stderr: expect.stringContaining("A server is using") });
  });

  test.each([
    ["cut short", (bytes) => bytes.subarray(0, -4)],
    [
      "with a changed byte",
      (bytes) => bytes.fill(bytes[bytes.length >> 1] ^ 1, bytes.length >> 1, (bytes.length >> 1) + 1),
    ],
    ["that is another file", () => "not a backup"],
  ])("one %s changes nothing", async (_name, spoil) => {
    const [home, spoiled] = [temporaryFolder("data"), join(temporaryFolder(), "spoiled.tar.gz")];
    writeFileSync(spoiled, spoil(readFileSync(file)));
    const { code, stderr } = await restore({ RALPH_FLEET_HOME: home }, spoiled);
    expect([code, stderr]).toEqual([2, expect.stringContaining("is not a whole backup")]);
    expect(readdirSync(home)).toEqual(["lock"]);
  });

  test("never replaces the tables of another program", async () => {
    const url = await startOwnPostgres();
    const client = new pg.Client(url);
    await client.connect();
    await client.query("CREATE TABLE orders AS SELECT 1");
    const env = { RALPH_FLEET_HOME: temporaryFolder("data"), RALPH_FLEET_DATABASE_URL: url };
    expect((await restore(env, file, "--force")).stderr).toContain("tables of another program");
    expect((await client.query("SELECT FROM orders").finally(() => client.end())).rowCount).toBe(1);
  });

  test("an upgrade is backed up first, is refused by this version, and is undone by that backup", async () => {
    const home = temporaryFolder("data");
    const env = { RALPH_FLEET_HOME: home };
    await restore(env, file);
    const logger = pino({ level: "silent" });
    const { connection, stop } = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger });
    const pool = createPool(connection, logger);
    const next = { name: "9999_next", script: 'ALTER TABLE "Project" RENAME name TO title;' };
    await upgradeDatabase({ config: { home, databaseUrl: null }, logger, pool, connection }, [
      ...readMigrations(),
      next,
    ]);
    await pool.query(`UPDATE "ServerValue" SET value = '"10.0.0"' WHERE key = 'version'`);
    await pool.end();
    await stop();
    expect((await serve(home)).stderr).toContain("The database is from Ralph Fleet 10.0.0");

    const kept = () => readdirSync(join(home, "backups")).map((name) => join(home, "backups", name));
    expect(kept()).toEqual([expect.stringContaining("before-migration")]);
    expect((await restore(env, kept()[0])).stderr).toContain("already holds data");
    expect((await restore(env, kept()[0], "--force")).stdout).toContain("before-restore");
    const ofTheNewer = await restore({ RALPH_FLEET_HOME: temporaryFolder("data") }, kept()[1]);
    expect(ofTheNewer.stderr).toContain("The backup is from Ralph Fleet 10.0.0");

    const server = await startServerForTest({ home, slots: 0 });
    expect(await server.api.project.list.query()).toMatchObject([{ name: taken.run.projectName }]);
  });
});

test("a server does not start on a restore that was cut off", async () => {
  const home = temporaryFolder("data");
  writeFileSync(join(home, "restore-unfinished"), "");
  expect((await serve(home)).stderr).toContain("Run `ralph-fleet restore` again");
});
