import { MINUTE_MS } from "@/core/time";
import type { Database } from "../database/client";

/** Every zone's day starts on a quarter of an hour. */
const QUARTER_MS = 15 * MINUTE_MS;

let knownZones: Set<string> | undefined;

/** Browsers and Postgres do not know quite the same zones. For one that it lacks, days are UTC's. */
async function usableZone(db: Database, timeZone: string): Promise<string> {
  knownZones ??= new Set(
    (await db.$queryRaw<{ name: string }[]>`SELECT name FROM pg_timezone_names`).map(({ name }) => name),
  );
  return knownZones.has(timeZone) ? timeZone : "UTC";
}

/** The last `count` dates of the viewer's calendar, today last. `indexOf` takes a time from `start` on. */
export async function lastDays(db: Database, count: number, viewersZone: string) {
  const zone = await usableZone(db, viewersZone);
  const days = await db.$queryRaw<{ date: string; start: number }[]>`
    SELECT to_char(midnight, 'YYYY-MM-DD') AS date, date_part('epoch', midnight AT TIME ZONE ${zone}) * 1000 AS start
    FROM generate_series(${count - 1}::int, 0, -1) ago,
      LATERAL (SELECT ((now() AT TIME ZONE ${zone})::date - ago)::timestamp AS midnight) day
    ORDER BY midnight`;
  const start = days[0]?.start ?? 0;
  const quarterOf = (time: number) => Math.floor((time - start) / QUARTER_MS);
  const indexes = new Uint16Array(quarterOf(days.at(-1)?.start ?? 0));
  for (const [index, day] of days.entries())
    indexes.fill(index, quarterOf(day.start), quarterOf(days[index + 1]?.start ?? 0));
  return {
    start,
    dates: days.map(({ date }) => date),
    indexOf: (time: number) => indexes[quarterOf(time)] ?? count - 1,
  };
}
