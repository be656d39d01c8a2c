import { createHash } from "node:crypto";
import type pg from "pg";
import type { Prisma } from "./generated/client";

/** The columns are those that the first row defines. */
export type Write = { table: Prisma.ModelName; rows: object[] } & (
  | { action: "insert" }
  /** Rows are found by their `key` columns. */
  | { action: "update" | "delete"; key: string[] }
);

/** An update of one row, made only if that row is still at `version`. */
export interface Guard {
  table: Prisma.ModelName;
  row: { id: string; version: number };
  version: number;
}

const quoted = (name: string) => `"${name}"`;

function toSql(write: Write, parameter: number, condition: string): string {
  const table = quoted(write.table);
  const source = `jsonb_populate_recordset(NULL::${table}, $${parameter}) AS given`;
  const columns = Object.entries(write.rows[0] ?? {}).flatMap(([name, value]) =>
    value === undefined ? [] : [quoted(name)],
  );
  if (write.action === "insert")
    return `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM ${source} WHERE ${condition}`;
  const key = write.key.map(quoted);
  const matches = [...key.map((column) => `${table}.${column} = given.${column}`), condition].join(" AND ");
  if (write.action === "delete") return `DELETE FROM ${table} USING ${source} WHERE ${matches}`;
  const assignments = columns.filter((column) => !key.includes(column)).map((column) => `${column} = given.${column}`);
  return `UPDATE ${table} SET ${assignments} FROM ${source} WHERE ${matches}`;
}

/**
 * Makes all the writes in one statement, or none if the guard's row has moved on. One round trip in place of a dozen,
 * for the path between two iterations. Table and column names come from the code; every value is a parameter.
 */
export async function writeTogether(client: pg.Pool | pg.PoolClient, guard: Guard, writes: Write[]): Promise<boolean> {
  const first: Write = { action: "update", table: guard.table, key: ["id"], rows: [guard.row] };
  const rest = writes.filter(({ rows }) => rows.length > 0);
  const steps = [
    `guard AS (${toSql(first, 2, `${quoted(guard.table)}.version = $1`)} RETURNING 1)`,
    ...rest.map((write, index) => `write${index} AS (${toSql(write, index + 3, "EXISTS (SELECT FROM guard)")})`),
  ];
  const text = `WITH ${steps.join(", ")} SELECT FROM guard`;
  const values = [guard.version, ...[first, ...rest].map(({ rows }) => JSON.stringify(rows))];
  const { rowCount } = await client.query({ name: createHash("sha1").update(text).digest("hex"), text, values });
  return rowCount === 1;
}
