import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { UserError } from "@/core/errors";
import { sha256 } from "@/node/hash";
import { packageRoot } from "@/node/package";

export const MIGRATIONS_FOLDER = join(packageRoot, "prisma", "migrations");
export const SCRIPT_FILE = "migration.sql";
const LOCK_FILE = "migration_lock.toml";

export interface Migration {
  name: string;
  script: string;
}

export function readMigrations(): Migration[] {
  return readdirSync(MIGRATIONS_FOLDER, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort()
    .map((name) => {
      // The checksum must not depend on how git checked out the line ends.
      const script = readFileSync(join(MIGRATIONS_FOLDER, name, SCRIPT_FILE), "utf8").replaceAll("\r\n", "\n");
      return { name, script };
    });
}

interface Applied {
  name: string;
  checksum: string;
}

export async function readApplied(pool: pg.Pool): Promise<Applied[]> {
  const { rows } = await pool.query("SELECT to_regclass('_prisma_migrations') IS NOT NULL AS present");
  if (!rows[0].present) return [];
  const applied = "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL";
  return (await pool.query(applied)).rows;
}

export function refuseForeignMigrations(subject: string, applied: Applied[], migrations: Migration[]): void {
  const checksums = new Map(migrations.map(({ name, script }) => [name, sha256(script)]));
  const foreign = applied.find(({ name, checksum }) => checksums.get(name) !== checksum);
  if (foreign) {
    throw new UserError(
      "conflict",
      `${subject} has a migration, ${foreign.name}, that this version of Ralph Fleet lacks or has in another form. ` +
        "Use the version that made it, or a new data folder or database.",
    );
  }
}

/** `beforeChange` is called if there is data, and a migration that it has not had. */
export async function migrate(
  pool: pg.Pool,
  connection: pg.PoolConfig,
  migrations: Migration[],
  beforeChange?: () => Promise<void>,
): Promise<void> {
  const applied = await readApplied(pool);
  refuseForeignMigrations("The database", applied, migrations);
  if (applied.length === migrations.length) return;
  if (applied.length > 0) await beforeChange?.();

  // Loaded only now, as it is slow and large.
  const { NO_FILTERS, withSchemaEngine } = await import("./schema-engine");
  const migrationsList = {
    baseDir: MIGRATIONS_FOLDER,
    lockfile: { path: LOCK_FILE, content: readFileSync(join(MIGRATIONS_FOLDER, LOCK_FILE), "utf8") },
    shadowDbInitScript: "",
    migrationDirectories: migrations.map(({ name, script }) => ({
      path: name,
      migrationFile: { path: SCRIPT_FILE, content: { tag: "ok" as const, value: script } },
    })),
  };
  await withSchemaEngine(connection, (engine) => engine.applyMigrations({ migrationsList, filters: NO_FILTERS }));
}
