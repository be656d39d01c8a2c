import { z } from "zod";
import { visibleProjectIds } from "../auth/actor";
import { Prisma } from "../database/generated/client";
import { type Context, defineOperation } from "../operation";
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

function readNews({ db, actor }: Context): Promise<Entry[]> {
  const { sql } = Prisma;
  const first = (where: Prisma.Sql, order: Prisma.Sql) => sql`(
    SELECT a.id, a.at, a.action, a.summary, a."runId", r.name AS "runName", a."storyKey"
    FROM "AuditEntry" a, LATERAL (SELECT name FROM "Run" WHERE id = a."runId" AND NOT "isHidden" LIMIT 1) r
    WHERE a.action = ANY(${[...NEWS]}) AND ${where} ORDER BY ${order} LIMIT ${MAX_ENTRIES})`;
  const ids = visibleProjectIds(actor);
  // Project by project, in the order of their index: the news of a quiet one lies far back in the whole history.
  const ofProject = first(sql`a."projectId" BETWEEN project AND project`, sql`a."projectId" DESC, a.id DESC`);
  const news = ids ? sql`unnest(${ids}::text[]) project, LATERAL ${ofProject}` : first(sql`TRUE`, sql`a.id DESC`);
  return db.$queryRaw`
    SELECT news.id::text, at, action, summary, "runId", "runName", "storyKey",
      (SELECT title FROM "Story" s WHERE s."runId" = news."runId" AND s.key = news."storyKey") AS "storyTitle"
    FROM ${news} news ORDER BY news.id DESC LIMIT ${MAX_ENTRIES}`;
}

export const getRecent = defineOperation({
  permission: "read",
  input: z.object({ since: z.number().int().min(0).max(Date.UTC(9999)).nullable() }),
  async run(context, { since }) {
    const [entries, totals] = await Promise.all([
      readNews(context),
      since === null ? null : totalsSince(context, since),
    ]);
    return { entries: entries.map((entry) => ({ ...entry, at: entry.at.getTime() })), totals };
  },
});
