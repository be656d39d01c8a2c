import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { UserError } from "@/core/errors";
import { readIfPresent, writePrivateFile } from "@/node/files";
import { dataFolder, homePaths, prepareDataFolder } from "@/node/home";
import { shortPathTo } from "@/node/short-path";
import { recordAudit } from "../audit/record";
import { createDatabase } from "../database/client";
import { migrate, readMigrations, refuseForeignMigrations } from "../database/migrate";
import { ownDatabase } from "../database/sole-owner";
import { refuseNewerVersion } from "../database/version";
import { readEnvironment } from "../environment";
import { connectDatabase, openPool } from "../lifecycle/connect-database";
import { lockFolder } from "../lifecycle/folder-lock";
import { Lifetime } from "../lifecycle/lifetime";
import { terminalOutput } from "../lifecycle/output";
import { noteInterruptedJobs } from "./interrupted-jobs";
import { KEPT_FOLDERS, type Manifest, TABLES_FOLDER } from "./manifest";
import { listTables, loadTables } from "./tables";
import { restoreMarker } from "./unfinished-restore";
import { unpackBackup } from "./unpack";
import { keepBackup } from "./write-backup";

interface Target {
  home: string;
  pool: pg.Pool;
  connection: pg.PoolConfig;
}

/** Answers with the backup of what is there, if that is more than a server makes by starting. */
async function makeWay({ home, pool }: Target, force: boolean): Promise<string | null> {
  const tables = (await listTables(pool)).map(({ name }) => name);
  if (tables.length === 0) return null;
  if (!tables.includes("AuditEntry") || !tables.includes("ServerValue")) {
    throw new UserError("conflict", "The database holds the tables of another program. Restore into an empty one.");
  }
  if (existsSync(restoreMarker(home))) return null;
  const byPeople = await pool.query(`SELECT FROM "AuditEntry" WHERE "actorKind" IN ('user', 'owner') LIMIT 1`);
  if (byPeople.rowCount === 0) return null;
  if (!existsSync(homePaths(home).secretKey)) {
    const advice = "Set RALPH_FLEET_HOME to that one, or restore into an empty database.";
    throw new UserError("conflict", `The database holds data that belongs to another data folder. ${advice}`);
  }
  if (!force) {
    const advice = "Restore into a new data folder and database, or pass --force to back that data up and replace it.";
    throw new UserError("conflict", `This installation already holds data. ${advice}`);
  }
  return keepBackup({ home, pool }, "before-restore");
}

/** Brings the schema to where the backup's was. The server's next start takes it from there. */
async function replaceDatabase({ pool, connection }: Target, draft: string, manifest: Manifest): Promise<void> {
  const schema = pg.escapeIdentifier((await pool.query("SELECT current_schema()")).rows[0].current_schema);
  await pool.query(`DROP SCHEMA ${schema} CASCADE; CREATE SCHEMA ${schema}`);
  await migrate(pool, connection, readMigrations().slice(0, manifest.migrations.length));
  await loadTables(pool, join(draft, TABLES_FOLDER), manifest.tables);
  const db = createDatabase(pool);
  await noteInterruptedJobs(db);
  await recordAudit(
    db,
    { kind: "system", id: null, name: `Ralph Fleet, run by ${userInfo().username}` },
    { action: "server.restored", summary: `Restored the backup of ${manifest.createdAt}` },
  );
}

async function replaceFiles(home: string, draft: string): Promise<void> {
  for (const folder of KEPT_FOLDERS) {
    await rm(join(home, folder), { recursive: true, force: true });
    if (existsSync(join(draft, folder))) await rename(join(draft, folder), join(home, folder));
  }
  writePrivateFile(homePaths(home).secretKey, readIfPresent(homePaths(draft).secretKey) ?? "");
}

/** Into the data folder and the database that a server would use in this environment. */
export async function restoreBackup(file: string, { force }: { force: boolean }) {
  const environment = readEnvironment(process.env);
  const home = dataFolder();
  prepareDataFolder(home);
  const shortHome = shortPathTo(home);
  if (!(await lockFolder(shortHome, "take-over", async () => "staying"))) {
    throw new UserError("conflict", `A server is using ${home}. Stop it, or set RALPH_FLEET_HOME to another folder.`);
  }
  const { logger } = terminalOutput(environment.RALPH_FLEET_LOG_LEVEL);
  const lifetime = new Lifetime();
  const draft = join(home, "restore-draft");
  const clearDraft = () => rm(draft, { recursive: true, force: true });
  lifetime.add(clearDraft);
  try {
    await clearDraft();
    const manifest = await unpackBackup(file, draft);
    refuseNewerVersion("The backup", manifest.version);
    refuseForeignMigrations("The backup", manifest.migrations, readMigrations());
    const connection = await connectDatabase({ home, shortHome, environment, logger, lifetime });
    const target = { home, connection, pool: await openPool(connection, logger, lifetime) };
    lifetime.add(await ownDatabase(connection, (error) => logger.error(error.message)));
    const replaced = await makeWay(target, force);
    writePrivateFile(restoreMarker(home), `${file}\n`);
    await replaceDatabase(target, draft, manifest);
    await replaceFiles(home, draft);
    await rm(restoreMarker(home));
    return { home, manifest, replaced };
  } finally {
    await lifetime.stopAll(logger);
  }
}
