import { z } from "zod";
import { findAgent } from "@/core/agents";
import { DAY_MS, isoDay } from "@/core/time";
import type { Database } from "../database/client";
import { defineOperation } from "../operation";
import { type Figures, NO_FIGURES, queryFigures, type Scope } from "./figures";

/** The last `count` dates of the viewer's calendar, today last. */
async function lastDays(db: Database, count: number, timeZone: string): Promise<string[]> {
  const [row] = await db.$queryRaw<{ today: Date }[]>`SELECT (now() AT TIME ZONE ${timeZone})::date AS today`;
  const today = Number(row?.today);
  return Array.from({ length: count }, (_, index) => isoDay(today - (count - 1 - index) * DAY_MS));
}

let knownZones: Set<string> | undefined;

/** Browsers and Postgres do not know quite the same zones. For one that it lacks, days are UTC's. */
async function usableZone(db: Database, timeZone: string): Promise<string> {
  knownZones ??= new Set(
    (await db.$queryRaw<{ name: string }[]>`SELECT name FROM pg_timezone_names`).map(({ name }) => name),
  );
  return knownZones.has(timeZone) ? timeZone : "UTC";
}

async function labeller(db: Database, by: Scope["by"]): Promise<(key: string) => string> {
  const agentLabel = (name: string) => findAgent(name)?.label ?? name;
  if (by === "agent") return agentLabel;
  if (by === "model") return (key) => key.replace(/^\((.*)\)$/, (_, agent) => `Default of ${agentLabel(agent)}`);
  const select = { id: true, name: true };
  const named = await (by === "person" ? db.user.findMany({ select }) : db.project.findMany({ select }));
  return (key) => named.find(({ id }) => id === key)?.name ?? key;
}

export const getSummary = defineOperation({
  permission: "read",
  input: z.object({
    days: z.number().int().min(1).max(366),
    by: z.enum(["project", "person", "agent", "model"]),
    focus: z.string().max(300).nullable().default(null),
    timeZone: z.string().max(100).default("UTC"),
  }),
  async run({ db, actor }, { days, by, focus, ...input }) {
    const timeZone = await usableZone(db, input.timeZone);
    const dates = await lastDays(db, days, timeZone);
    const [rows, labelOf] = await Promise.all([
      queryFigures(db, { actor, firstDay: dates[0] ?? "", timeZone, by, focus }),
      labeller(db, by),
    ]);

    const figures = (key: string | null, day: string | null): Figures => {
      const parts = rows.filter((row) => row.key === key && row.day === day);
      const merged: Figures = Object.assign({ ...NO_FIGURES }, ...parts.map(({ key, day, ...part }) => part));
      // With no iteration at all, nothing was spent; with only unpriced ones, nobody knows.
      return { ...merged, costUsd: merged.costUsd ?? (merged.unpriced > 0 ? null : 0) };
    };
    const keys = new Set(rows.flatMap(({ key }) => key ?? []));
    const groups = [...keys].map((key) => ({ ...figures(key, null), key, label: labelOf(key) }));
    return {
      total: figures(null, null),
      days: dates.map((day) => ({ ...figures(null, day), day })),
      groups: groups.sort((a, b) => b.landed - a.landed || a.label.localeCompare(b.label)),
    };
  },
});
