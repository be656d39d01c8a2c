import { createReadStream, createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import copy from "pg-copy-streams";
import { UserError } from "@/core/errors";
import type { DumpedTable } from "./manifest";

// The embedded Postgres comes without pg_dump. Tables are found in the catalogue, so a new model needs nothing here.
// The queue has a schema of its own, and is left out: it is rebuilt from the runs.

const TABLES = `
  SELECT c.relname AS name, json_agg(a.attname ORDER BY a.attnum) AS columns
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
  WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND c.relname <> '_prisma_migrations'
  GROUP BY c.relname ORDER BY c.relname`;

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
  FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`;

const COUNTERS = `
  SELECT format('SELECT setval(%L, max(%I)) FROM %I', counter, column_name, table_name) AS advance
  FROM information_schema.columns, pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name) AS counter
  WHERE table_schema = current_schema() AND counter IS NOT NULL`;

type Table = Omit<DumpedTable, "rows">;

const fileOf = (folder: string, { name }: Table) => join(folder, `${name}.copy`);
const target = ({ name, columns }: Table) => `${pg.escapeIdentifier(name)} (${columns.map(pg.escapeIdentifier)})`;

async function inTransaction<Result>(pool: pg.Pool, mode: string, work: (client: pg.PoolClient) => Promise<Result>) {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN ${mode}; SET LOCAL datestyle = ISO; SET LOCAL statement_timeout = 0`);
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } finally {
    // Closed, not reused: that also ends a COPY that failed halfway, and rolls back.
    client.release(true);
  }
}

export async function listTables(db: pg.Pool | pg.PoolClient): Promise<Table[]> {
  return (await db.query<Table>(TABLES)).rows;
}

/** With the secrets key beside it, a session's id would make a cookie that the live server takes. */
const LEFT_OUT = ["Session"];

/** Every other table as it was at one moment, in the text format of COPY. Writers are not held up. */
export async function dumpTables(pool: pg.Pool, folder: string): Promise<DumpedTable[]> {
  await mkdir(folder);
  return inTransaction(pool, "ISOLATION LEVEL REPEATABLE READ READ ONLY", async (client) => {
    const dumped = [];
    for (const table of await listTables(client)) {
      if (LEFT_OUT.includes(table.name)) continue;
      const file = fileOf(folder, table);
      await pipeline(client.query(copy.to(`COPY ${target(table)} TO STDOUT`)), createWriteStream(file));
      const { rows } = await client.query(`SELECT count(*) FROM ${pg.escapeIdentifier(table.name)}`);
      dumped.push({ ...table, rows: Number(rows[0].count) });
    }
    return dumped;
  });
}

/** Into empty tables, all or nothing. Foreign keys are checked at the end, so the order does not matter. */
export function loadTables(pool: pg.Pool, folder: string, tables: DumpedTable[]): Promise<void> {
  return inTransaction(pool, "", async (client) => {
    const { rows: foreignKeys } = await client.query<{ drop: string; add: string }>(FOREIGN_KEYS);
    for (const { drop } of foreignKeys) await client.query(drop);
    for (const table of tables) {
      const into = client.query(copy.from(`COPY ${target(table)} FROM STDIN`));
      await pipeline(createReadStream(fileOf(folder, table)), into);
      if (into.rowCount !== table.rows) {
        const found = `${table.name} has ${into.rowCount} of its ${table.rows} rows`;
        throw new UserError("bad_input", `The backup is damaged: ${found}.`);
      }
    }
    for (const { add } of foreignKeys) await client.query(add);
    for (const { advance } of (await client.query<{ advance: string }>(COUNTERS)).rows) await client.query(advance);
  });
}
