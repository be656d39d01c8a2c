import type pg from "pg";
import { UserError } from "@/core/errors";
import { packageVersion } from "@/node/package";

/** The version of Ralph Fleet that last opened the database. Null for a new one. */
export async function readDataVersion(pool: pg.Pool): Promise<string | null> {
  const { rows } = await pool.query(`SELECT to_regclass('"ServerValue"') IS NOT NULL AS present`);
  if (!rows[0].present) return null;
  return (await pool.query(`SELECT value FROM "ServerValue" WHERE key = 'version'`)).rows[0]?.value ?? null;
}

export async function writeDataVersion(pool: pg.Pool): Promise<void> {
  await pool.query(
    `INSERT INTO "ServerValue" (key, value) VALUES ('version', $1) ON CONFLICT (key) DO UPDATE SET value = $1`,
    [JSON.stringify(packageVersion())],
  );
}

const release = (version: string) => version.replace(/[-+].*/, "");

/** The same tables are not enough: a newer version may store JSON that this one would misread. */
export function refuseNewerVersion(subject: string, version: string | null): void {
  const own = packageVersion();
  if (version === null || version === own) return;
  if (release(version).localeCompare(release(own), "en", { numeric: true }) <= 0) return;
  throw new UserError(
    "conflict",
    `${subject} is from Ralph Fleet ${version}, and this is ${own}. Use that version or a later one.`,
  );
}
