import { readdirSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packageVersion } from "@/node/package";
import { unpackBackup } from "@/server/backup/unpack";
import { signInAs } from "../access/team";
import { watchRun } from "../engine/scenario";
import { requireProgram, runCli, startServer, temporaryFolder } from "../support";
import { openDatabase } from "../support/empty-database";
import { ask, FIXTURES, readFixture } from "./fixture";

const versions = readdirSync(FIXTURES);

test("this version has a fixture, which `npm run fixture` makes", () => {
  expect(versions).toContain(packageVersion());
});

describe.skipIf(!requireProgram("bwrap")).each(versions)("the data of version %s", (version) => {
  const { backup, answers, admin, member, password, paused } = readFixture(version);
  const home = temporaryFolder("data");
  const [rowsThen, rowsNow] = [{}, {}];
  let server = null;

  // Rows are counted before the server starts, as it deletes some when they have grown old.
  beforeAll(async () => {
    const restored = await runCli(["restore", backup], { env: { RALPH_FLEET_HOME: home } });
    expect(restored.code, restored.stderr).toBe(0);
    const { tables } = await unpackBackup(backup, join(temporaryFolder(), "unpacked"));
    await openDatabase(home, async (pool) => {
      for (const { name, rows } of tables) {
        rowsThen[name] = rows;
        rowsNow[name] = (await pool.query(`SELECT FROM ${pg.escapeIdentifier(name)}`)).rowCount;
      }
    });
    server = await startServer({ home, slots: 1 });
  });
  afterAll(() => server?.stop());

  test("has every row after the migrations, and an entry about the restore", () => {
    expect(rowsNow).toEqual({ ...rowsThen, AuditEntry: rowsThen.AuditEntry + 1 });
  });

  test("answers each read as it did, with logs, evidence and diffs to the byte", async () => {
    const { headers } = await signInAs(server, admin, password);
    for (const { answer, ...question } of answers) {
      // A later version may say more.
      expect
        .soft({ answer: await ask(server.url, headers, question) }, JSON.stringify(question))
        .toMatchObject({ answer });
    }
  });

  test("lets a member sign in, who sees that member's project alone", async () => {
    const { api } = await signInAs(server, member, password);
    expect(await api.project.list.query()).toMatchObject([{ id: paused.projectId }]);
  });

  test("resumes the paused run, which still has its draft, its note and its secrets", async () => {
    await (await signInAs(server, admin, password)).api.run.resume.mutate({ run: paused.id });
    const { rest, hub } = watchRun(server, paused);
    const { run } = await rest();
    expect(run.status, run.reason).toBe("completed");
    const files = Object.keys(paused.files).map((path) => [path, hub("show", `${run.head}:${path}`)]);
    expect(Object.fromEntries(files)).toEqual(paused.files);
    hub("fsck", "--full");
  });
});
