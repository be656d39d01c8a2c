import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { git, makeRepository, startServer } from "../../tests/support";
import { withDatabase } from "./database";
import { FILES, type Model, makeModels } from "./models";

const SIZES = {
  small: { projects: 5, people: 5, runs: 150, unfinished: 10, entries: 15_000 },
  large: { projects: 200, people: 100, runs: 10_000, unfinished: 30, entries: 1_000_000 },
};
export type Size = keyof typeof SIZES;

/** What there is to ask about. */
export interface Subject {
  kind: string;
  projectId: string;
  projectName: string;
  run: string;
  runName: string;
  head: string;
  prdId: string;
  jobId: string;
  learningId: string;
  /** The id and the time of an entry about the run. */
  entryId: string;
  at: string;
  /** Whether the member is in its project. */
  isShared: boolean;
}

export interface Census {
  counts: Record<string, number>;
  subjects: Subject[];
}

const SUBJECTS = `
  SELECT m.kind, p.id AS "projectId", p.name AS "projectName", r.id AS run, r.name AS "runName", r.head, prd_id AS "prdId",
    (SELECT min(id) FROM "Job" WHERE "runId" = r.id AND kind = 'iteration' AND "storyKey" = 'US-1') AS "jobId",
    (SELECT min(id) FROM "Learning" WHERE "runId" = r.id) AS "learningId",
    (SELECT max(id)::text FROM "AuditEntry" WHERE "runId" = r.id) AS "entryId", at AT TIME ZONE 'UTC' AS at,
    p.id IN (SELECT "projectId" FROM "Membership" JOIN person ON id = "userId" AND person.n = 1) AS "isShared"
  FROM plan JOIN model m ON m.id = model_id JOIN "Run" r ON r.id = plan.id JOIN "Project" p ON p.id = project_id`;
const COUNTED = ["Project", "Run", "Story", "Iteration", "Job", "AuditEntry"];
const INDEXES = `
  SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
  FROM pg_index WHERE indrelid = '"AuditEntry"'::regclass AND NOT indisunique`;

async function multiply(client: pg.Client, size: Size, models: Model[]): Promise<Census> {
  const script = (name: string) => client.query(readFileSync(join(import.meta.dirname, `${name}.sql`), "utf8"));
  const given = (table: string, columns: string, rows: object[]) =>
    client.query(`CREATE TEMP TABLE ${table} AS SELECT * FROM json_to_recordset($1) AS (${columns})`, [
      JSON.stringify(rows),
    ]);
  // As a replica, it does not check foreign keys row by row.
  await client.query(`SET session_replication_role = replica; SET work_mem = '256MB';
    SET maintenance_work_mem = '512MB'; SET temp_buffers = '256MB'`);
  await given("wanted", "projects int, people int, runs int, unfinished int, entries int", [SIZES[size]]);
  await given("model", "kind text, id text, share numeric", models);
  await script("plan");
  await script("runs");
  const { rows: indexes } = await client.query(INDEXES);
  for (const { name } of indexes) await client.query(`DROP INDEX ${name}`);
  await script("history");
  for (const { definition } of indexes) await client.query(definition);
  // What autovacuum would have done over the year.
  await client.query("VACUUM ANALYZE");
  const counts = COUNTED.map((table) => `(SELECT count(*)::int FROM "${table}") AS "${table}"`);
  return { counts: (await client.query(`SELECT ${counts}`)).rows[0], subjects: (await client.query(SUBJECTS)).rows };
}

function grow(home: string, size: Size, models: Model[]): Promise<void> {
  return withDatabase(home, async (client) => {
    const [original] = (await client.query('SELECT id, source FROM "Project"')).rows;
    const census = await multiply(client, size, models);
    const hubOf = (id: string) => join(home, "hubs", `${id}.git`);
    git(hubOf(original.id), "repack", "-adk");
    const { rows } = await client.query('SELECT id, source FROM "Project" WHERE id <> $1', [original.id]);
    for (const { id, source } of rows) {
      cpSync(hubOf(original.id), hubOf(id), { recursive: true });
      if (!existsSync(source)) symlinkSync(original.source, source);
    }
    writeFileSync(censusFile(home), JSON.stringify(census));
  });
}

const censusFile = (home: string) => `${home}.json`;
export const readCensus = (home: string): Census => JSON.parse(readFileSync(censusFile(home), "utf8"));
export const repositoryIn = (folder: string) => join(folder, "repositories", "shop");

/** Makes the data folders `small` and `large` in `folder`, unless it has them. */
export async function seed(folder: string): Promise<void> {
  if (existsSync(censusFile(join(folder, "large")))) return;
  cpSync(makeRepository(FILES), repositoryIn(folder), { recursive: true });
  const server = await startServer({ slots: 4 });
  const models = await makeModels(server, repositoryIn(folder)).finally(server.stop);
  for (const size of ["small", "large"] as const) {
    const home = join(folder, size);
    execFileSync("cp", ["-a", server.home, home]);
    await grow(home, size, models);
  }
}
