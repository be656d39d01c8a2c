// check              fails if the migrations do not add up to the schema
// migration NAME     writes the next migration
// migration --redo   writes the last one anew, for one that has not been released
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { packageRoot } from "@/node/package";
import { shortPathTo } from "@/node/short-path";
import { startEmbeddedPostgres } from "@/server/database/embedded-postgres";
import { MIGRATIONS_FOLDER, type Migration, migrate, readMigrations, SCRIPT_FILE } from "@/server/database/migrate";
import { createPool } from "@/server/database/pool";
import { diffToSchema } from "@/server/database/schema-engine";

/** From this line on, a migration holds what the schema cannot express, such as triggers. --redo keeps it. */
const BY_HAND = /^-- Written by hand.*/ms;

/** The SQL that is still missing after these migrations, found on a scratch database. */
async function missingAfter(migrations: Migration[]): Promise<string | null> {
  const home = mkdtempSync(join(tmpdir(), "ralph-fleet-schema-"));
  const logger = pino({ level: "warn" });
  const { connection, stop } = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger });
  const pool = createPool(connection, logger);
  try {
    await migrate(pool, connection, migrations);
    return await diffToSchema(connection, readFileSync(join(packageRoot, "prisma/schema.prisma"), "utf8"));
  } finally {
    await pool.end();
    await stop();
    rmSync(home, { recursive: true });
  }
}

async function write(name: string, earlier: Migration[], byHand = ""): Promise<void> {
  const script = await missingAfter(earlier);
  if (script === null) return console.log("The schema needs no further migration.");
  mkdirSync(join(MIGRATIONS_FOLDER, name), { recursive: true });
  writeFileSync(join(MIGRATIONS_FOLDER, name, SCRIPT_FILE), `${`${script.trim()}\n\n${byHand}`.trim()}\n`);
  console.log(`Wrote prisma/migrations/${name}/${SCRIPT_FILE}`);
}

const [command, argument = ""] = process.argv.slice(2);
const migrations = readMigrations();
const last = migrations.at(-1);

if (command === "check") {
  const missing = await missingAfter(migrations);
  if (missing === null) console.log("The migrations match the schema.");
  else console.error(`The migrations lack this. Run \`npm run db:migration NAME\`.\n\n${missing}`);
  process.exitCode = missing === null ? 0 : 1;
} else if (argument === "--redo" && last) {
  await write(last.name, migrations.slice(0, -1), BY_HAND.exec(last.script)?.[0]);
} else if (/^\w+$/.test(argument)) {
  await write(`${String(migrations.length + 1).padStart(4, "0")}_${argument}`, migrations);
} else {
  console.error("Use `npm run db:migration NAME`, with a name such as add_teams, or `npm run db:migration -- --redo`.");
  process.exitCode = 2;
}
