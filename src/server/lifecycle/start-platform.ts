import { EventEmitter } from "node:events";
import { UserError } from "@/core/errors";
import { createDatabase } from "../database/client";
import { migrate, readMigrations } from "../database/migrate";
import { createPool } from "../database/pool";
import { ownDatabase } from "../database/sole-owner";
import type { Platform } from "../services";
import { probeDatabase, probeQueue } from "../system/probes";
import type { Lifetime } from "./lifetime";

export async function startPlatform(
  parts: Omit<Platform, "pool" | "db" | "bus">,
  lifetime: Lifetime,
): Promise<Platform> {
  const { config, logger, connection } = parts;
  const pool = createPool(connection, logger);
  // Without these, a wrong address would show as a start that never ends.
  const database = await probeDatabase({ pool });
  if (database.problem !== null) {
    const place = config.databaseUrl ? "at RALPH_FLEET_DATABASE_URL" : "in the data folder";
    throw new UserError("conflict", `Cannot reach the database ${place}: ${database.problem}`);
  }
  lifetime.add(() => pool.end());
  if (config.databaseUrl) {
    const onLost = (error: Error) => {
      logger.error(error.message);
      // Not in order: all that this server would still write belongs to the other one now.
      process.exit(1);
    };
    lifetime.add(await ownDatabase(connection, onLost));
  }
  const queue = await probeQueue({ pool, config });
  if (queue.problem !== null) {
    throw new UserError("conflict", `Cannot reach Redis at RALPH_FLEET_REDIS_URL: ${queue.problem}`);
  }
  await migrate(pool, connection, readMigrations());
  return { ...parts, pool, db: createDatabase(pool), bus: new EventEmitter() };
}
