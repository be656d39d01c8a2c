import pg from "pg";
import type { Logger } from "pino";

/** Outlives its connections: a lost one fails only the query that was using it. */
export function createPool(connection: pg.PoolConfig, logger: Logger): pg.Pool {
  // A few stay open, as a new one would add milliseconds between two iterations.
  const pool = new pg.Pool({ ...connection, min: 2, max: 10, idleTimeoutMillis: 60_000 });
  const note = (error: Error) => logger.info(`A database connection was lost: ${error.message}`);
  // The pool listens only to idle clients, and an error that nobody listens to ends the process.
  return pool.on("error", note).on("connect", (client) => client.on("error", note));
}
