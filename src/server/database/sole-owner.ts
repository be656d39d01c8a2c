import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { UserError } from "@/core/errors";

const LOCK = "hashtext('ralph-fleet server')";
const LOCK_NOT_AVAILABLE = "55P03";
const RETRY_MS = 250;
/** The wait covers a server that has just been killed. The probes free the lock of a machine that has vanished. */
const SETTINGS = `SET lock_timeout = '3s'; SET statement_timeout = 0;
  SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`;

async function takeLock(connection: pg.ClientConfig): Promise<pg.Client> {
  const client = new pg.Client({ ...connection, keepAlive: true, keepAliveInitialDelayMillis: 10_000 });
  // Its end is what counts, and always follows.
  client.on("error", () => {});
  try {
    await client.connect();
    await client.query(`${SETTINGS}; SELECT pg_advisory_lock(${LOCK})`);
    return client;
  } catch (error) {
    await client.end();
    if (!(error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE)) throw error;
    const advice = "One server owns a database: stop the other, or add this machine as a worker.";
    throw new UserError("conflict", `Another Ralph Fleet server is using this database. ${advice}`);
  }
}

/**
 * Makes this the only server on the database, and again whenever the database has restarted. Calls `onLost` if
 * another server was quicker then. Returns the function that lets go.
 */
export async function ownDatabase(connection: pg.ClientConfig, onLost: (error: UserError) => void) {
  let holder: pg.Client;
  let isReleased = false;

  async function hold(): Promise<void> {
    holder = await takeLock(connection);
    if (isReleased) await holder.end();
    else holder.once("end", regain);
  }
  async function regain(): Promise<void> {
    while (!isReleased) {
      try {
        return await hold();
      } catch (error) {
        if (error instanceof UserError) return onLost(error);
        await sleep(RETRY_MS);
      }
    }
  }

  await hold();
  return async () => {
    isReleased = true;
    await holder.end();
  };
}
