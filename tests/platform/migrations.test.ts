import { readFileSync } from "node:fs";
import { pino } from "pino";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { shortPathTo } from "@/node/short-path";
import { startEmbeddedPostgres } from "@/server/database/embedded-postgres";
import { migrate, readMigrations } from "@/server/database/migrate";
import { createPool } from "@/server/database/pool";
import { diffToSchema } from "@/server/database/schema-engine";
import { temporaryFolder } from "../support";

const logger = pino({ level: "silent" });
const first = { name: "0001_first", script: "CREATE TABLE first (id int);" };
let postgres: Awaited<ReturnType<typeof startEmbeddedPostgres>>;
let databaseCount = 0;

beforeAll(async () => {
  const home = temporaryFolder("data");
  postgres = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger });
});
afterAll(() => postgres.stop());

async function newDatabase() {
  const connection = { ...postgres.connection, database: `scratch_${++databaseCount}` };
  const admin = createPool(postgres.connection, logger);
  await admin.query(`CREATE DATABASE ${connection.database}`).finally(() => admin.end());
  const pool = createPool(connection, logger);
  onTestFinished(() => pool.end());
  const selectOne = async (sql: string) => Object.values((await pool.query(sql)).rows[0])[0];
  return { connection, selectOne, apply: (...migrations) => migrate(pool, connection, migrations) };
}

test("Postgres is durable, listens on no network, and ignores case beyond ASCII", async () => {
  const { selectOne } = await newDatabase();
  expect(await selectOne("SHOW fsync")).toBe("on");
  expect(await selectOne("SHOW synchronous_commit")).toBe("on");
  expect(await selectOne("SHOW listen_addresses")).toBe("");
  expect(await selectOne("SELECT 'ÉTÉ' ILIKE 'été'")).toBe(true);
});

test("only new migrations are applied, and a function's body stays whole", async () => {
  const { apply, selectOne } = await newDatabase();
  const script = "CREATE FUNCTION two() RETURNS int AS $$ BEGIN PERFORM 1; RETURN 2; END $$ LANGUAGE plpgsql;";
  await apply(first);
  await apply(first, { name: "0002_function", script });
  expect(await selectOne("SELECT two()")).toBe(2);
});

test("a failed migration leaves no trace that would block the next start", async () => {
  const { apply, selectOne } = await newDatabase();
  await apply(first);
  const broken = { name: "0002_second", script: "CREATE TABLE second (id int); SELECT * FROM absent;" };
  await expect(apply(first, broken)).rejects.toThrow(/"absent" does not exist/);
  await apply(first, { ...broken, script: "CREATE TABLE second (id int);" });
  expect(await selectOne("SELECT count(*)::int FROM _prisma_migrations")).toBe(2);
});

test("two starters at once apply a migration once", async () => {
  const { apply, selectOne } = await newDatabase();
  await Promise.all([apply(first), apply(first)]);
  expect(await selectOne("SELECT count(*)::int FROM _prisma_migrations")).toBe(1);
});

test("a database of another version is refused", async () => {
  const { apply } = await newDatabase();
  await apply(first);
  await expect(apply()).rejects.toThrow("0001_first");
  await expect(apply({ ...first, script: "SELECT 1;" })).rejects.toThrow("0001_first");
});

test("the drift check sees a model that no migration has", async () => {
  const { apply, connection } = await newDatabase();
  await apply(...readMigrations());
  const schema = `${readFileSync("prisma/schema.prisma", "utf8")}\nmodel Extra {\n  id Int @id\n}\n`;
  expect(await diffToSchema(connection, schema)).toContain('CREATE TABLE "Extra"');
});
