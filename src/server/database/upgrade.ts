import type pg from "pg";
import type { Logger } from "pino";
import { packageVersion } from "@/node/package";
import type { Config } from "../config";
import { type Migration, migrate } from "./migrate";
import { readDataVersion, refuseNewerVersion, writeDataVersion } from "./version";

interface Upgrade {
  config: Pick<Config, "home" | "databaseUrl">;
  logger: Logger;
  pool: pg.Pool;
  connection: pg.PoolConfig;
}

/** Makes the database this version's. An embedded one has nobody else to back it up first. */
export async function upgradeDatabase({ config, logger, pool, connection }: Upgrade, migrations: Migration[]) {
  const version = await readDataVersion(pool);
  refuseNewerVersion("The database", version);
  await migrate(pool, connection, migrations, async () => {
    if (config.databaseUrl) return;
    const { keepBackup } = await import("../backup/write-backup");
    const path = await keepBackup({ home: config.home, pool }, "before-migration");
    logger.warn(`The database is being migrated. The data as it was is kept in ${path}`);
  });
  if (version !== packageVersion()) await writeDataVersion(pool);
}
