import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../../tests/support";
import { withDatabase } from "./database";
import { printTable } from "./measure";
import type { Size } from "./seed";

/** Long enough for every sweep to have run once. */
const WATCH_MS = 17_000;
const ROWS_READ = `
  SELECT relname AS name, (seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid))::int AS rows
  FROM pg_stat_user_tables t WHERE schemaname = 'public' ORDER BY 2 DESC LIMIT 4`;

/** How long a server takes to start, and how much of its history it reads while nobody asks for anything. */
export async function reportStart(homes: Record<Size, string>): Promise<void> {
  const watched = [];
  for (const [size, home] of Object.entries(homes)) {
    await withDatabase(home, (client) => client.query("SELECT pg_stat_reset()"));
    const started = performance.now();
    const server = await startServer({ home, slots: 0 });
    watched.push({ size, server, ms: performance.now() - started });
  }
  await sleep(WATCH_MS);
  await Promise.all(watched.map(({ server }) => server.stop()));
  const rows = [];
  for (const { size, server, ms } of watched) {
    const read = await withDatabase(server.home, (client) => client.query(ROWS_READ));
    rows.push([size, `${ms.toFixed(0)} ms`, read.rows.map(({ name, rows }) => `${name} ${rows}`).join(", ")]);
  }
  printTable(
    ["Installation", "Start, without a worker", `Most rows read, then and in ${WATCH_MS / 1_000} s more`],
    rows,
  );
}
