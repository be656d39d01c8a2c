import { EventEmitter } from "node:events";
import { UserError } from "@/core/errors";
import { createDatabase } from "../database/client";
import { readMigrations } from "../database/migrate";
import { ownDatabase } from "../database/sole-owner";
import { upgradeDatabase } from "../database/upgrade";
import type { Platform } from "../services";
import { probeQueue } from "../system/probes";
import { openPool } from "./connect-database";
import type { Lifetime } from "./lifetime";

export async function startPlatform(
  parts: Omit<Platform, "pool" | "db" | "bus">,
  lifetime: Lifetime,
): Promise<Platform> {
  const { config, logger, connection } = parts;
  const pool = await openPool(connection, logger, lifetime);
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
  await upgradeDatabase({ config, logger, pool, connection }, readMigrations());
  return { ...parts, pool, db: createDatabase(pool), bus: new EventEmitter() };
}
