import { appendFileSync, cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Pool } from "pg";

/** Where the global set-up keeps it between runs, from the checkout's root. */
export const KEPT_DATABASE = "node_modules/.cache/empty-database";

/** Without a server: starts a data folder's Postgres, migrates it, and stops it after `use`. */
export async function openDatabase(home: string, use = async (_pool: Pool) => {}): Promise<void> {
  // Every test file imports this module, and few need these.
  const { pino } = await import("pino");
  const { shortPathTo } = await import("@/node/short-path");
  const { startEmbeddedPostgres } = await import("@/server/database/embedded-postgres");
  const { migrate, readMigrations } = await import("@/server/database/migrate");
  const { createPool } = await import("@/server/database/pool");
  const logger = pino({ level: "silent" });
  const { connection, stop } = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger });
  const pool = createPool(connection, logger);
  try {
    await migrate(pool, connection, readMigrations());
    await use(pool);
  } finally {
    await pool.end();
    await stop();
  }
}

/** A data folder with nothing but a migrated Postgres. To make one takes seconds, and to copy it a moment. */
export async function makeEmptyDatabase(home: string): Promise<void> {
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  await openDatabase(home);
  // Tests kill processes, never the machine, so what the kernel holds is as safe as the disk.
  appendFileSync(join(home, "postgres/postgresql.auto.conf"), "fsync = off\n");
}

/** Does nothing outside vitest: a benchmark gets the database that a user gets. */
export function copyEmptyDatabase(home: string): void {
  const { RALPH_TEST_ROOT } = process.env;
  const source = RALPH_TEST_ROOT && join(RALPH_TEST_ROOT, "empty-database/postgres");
  if (source && existsSync(source)) cpSync(source, join(home, "postgres"), { recursive: true });
}
