import type pg from "pg";
import type { Logger } from "pino";
import { UserError } from "@/core/errors";
import { startEmbeddedPostgres } from "../database/embedded-postgres";
import { createPool } from "../database/pool";
import type { Environment } from "../environment";
import { probeDatabase } from "../system/probes";
import type { Lifetime } from "./lifetime";

interface Place {
  home: string;
  shortHome: string;
  environment: Environment;
  logger: Logger;
  lifetime: Lifetime;
}

/** The database that the environment names, else the data folder's own, started now. */
export async function connectDatabase({ home, shortHome, environment, logger, lifetime }: Place) {
  if (environment.RALPH_FLEET_DATABASE_URL) return { connectionString: environment.RALPH_FLEET_DATABASE_URL };
  const binFolder = environment.RALPH_FLEET_POSTGRES_BIN;
  const { connection, stop } = await startEmbeddedPostgres({ home, shortHome, binFolder, logger });
  lifetime.add(stop);
  return connection;
}

export async function openPool(connection: pg.PoolConfig, logger: Logger, lifetime: Lifetime): Promise<pg.Pool> {
  const pool = createPool(connection, logger);
  // Without this, a wrong address would show as a start that never ends.
  const { problem } = await probeDatabase({ pool });
  if (problem !== null) {
    const place = connection.connectionString ? "at RALPH_FLEET_DATABASE_URL" : "in the data folder";
    throw new UserError("conflict", `Cannot reach the database ${place}: ${problem}`);
  }
  lifetime.add(() => pool.end());
  return pool;
}
