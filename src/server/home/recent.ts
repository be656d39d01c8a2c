import { z } from "zod";
import { visibleProjects } from "../auth/actor";
import { isVisibleSql } from "../auth/visible-sql";
import { Prisma } from "../database/generated/client";
import { defineOperation } from "../operation";
import { totalsSince } from "./totals";

const NEWS = [
  "run.completed",
  "run.failed",
  "run.stopped",
  "run.needs_attention",
  "story.landed",
  "story.held",
  "story.failed",
] as const;
const MAX_ENTRIES = 12;

interface Entry {
  id: string;
  at: Date;
  action: (typeof NEWS)[number];
  summary: string;
  runId: string;
  runName: string;
  storyKey: string | null;
  storyTitle: string | null;
}

export const getRecent = defineOperation({
  permission: "read",
  input: z.object({ since: z.number().int().min(0).max(Date.UTC(9999)).nullable() }),
  async run({ db, actor }, { since }) {
    const [entries, totals] = await Promise.all([
      db.$queryRaw<Entry[]>`
        SELECT a.id::text, a.at, a.action, a.summary, a."runId", r.name AS "runName", a."storyKey",
          (SELECT title FROM "Story" s WHERE s."runId" = a."runId" AND s.key = a."storyKey") AS "storyTitle"
        FROM "AuditEntry" a JOIN "Run" r ON r.id = a."runId"
        WHERE a.action = ANY(${[...NEWS]}) AND NOT r."isHidden" AND ${isVisibleSql(actor, Prisma.sql`r."projectId"`)}
        ORDER BY a.id DESC LIMIT ${MAX_ENTRIES}`,
      since === null ? null : totalsSince(db, visibleProjects(actor), new Date(since)),
    ]);
    return { entries: entries.map((entry) => ({ ...entry, at: entry.at.getTime() })), totals };
  },
});
