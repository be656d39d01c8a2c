import { z } from "zod";
import { anyOf, inVisibleProject, key, readNewest, wholeHistory } from "../audit/terms";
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

async function readNews({ db, actor }: Context): Promise<Entry[]> {
  const terms = [anyOf(NEWS.map((action) => key("action", action))), ...inVisibleProject(actor)];
  return readNewest(
    terms,
    await wholeHistory(db),
    MAX_ENTRIES,
    (entries) => db.$queryRaw<Entry[]>`
      SELECT a.id::text, a.at, a.action, a.summary, a."runId", r.name AS "runName", a."storyKey",
        (SELECT title FROM "Story" s WHERE s."runId" = a."runId" AND s.key = a."storyKey") AS "storyTitle"
      FROM ${entries} a, LATERAL (SELECT name FROM "Run" WHERE id = a."runId" AND NOT "isHidden" LIMIT 1) r
      ORDER BY a.id DESC LIMIT ${MAX_ENTRIES}`,
  );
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
