import { z } from "zod";
import { RUN_STATUSES } from "@/core/statuses";
import { isVisibleSql } from "../auth/visible-sql";
import { allOf } from "../database/all-of";
import { Prisma } from "../database/generated/client";
import { defineOperation } from "../operation";
import { runSummaryInclude, runSummaryOmit, toRunSummary } from "./views";

const { sql } = Prisma;

function matching(search: string): Prisma.Sql {
  const holds = (column: Prisma.Sql) => sql`strpos(lower(${column}), lower(${search})) > 0`;
  return sql`(id = ${search} OR ${holds(sql`name || E'\\n' || branch`)}
    OR "projectId" IN (SELECT id FROM "Project" WHERE ${holds(sql`name`)}))`;
}

export const listRuns = defineOperation({
  permission: "read",
  input: z
    .object({
      projectId: z.string().optional(),
      name: z.string().optional(),
      statuses: z.array(z.enum(RUN_STATUSES)).optional(),
      agent: z.string().optional(),
      workflow: z.string().optional(),
      search: z.string().trim().max(200).optional(),
      cursor: z.string().nullish(),
      limit: z.number().int().min(1).max(500).default(50),
    })
    .prefault({}),
  async run({ db, actor }, { projectId, name, statuses, agent, workflow, search, cursor, limit }) {
    const conditions = allOf([
      sql`NOT "isHidden"`,
      isVisibleSql(actor, sql`"projectId"`),
      projectId !== undefined && sql`"projectId" = ${projectId}`,
      name !== undefined && sql`name = ${name}`,
      agent !== undefined && sql`agent = ${agent}`,
      workflow !== undefined && sql`workflow ->> 'id' = ${workflow}`,
      statuses?.length && sql`status = ANY(${statuses})`,
      search && matching(search),
      cursor && sql`("createdAt", id) <= (SELECT "createdAt", id FROM "Run" WHERE id = ${cursor})`,
    ]);
    // The page is found first, in indexes alone: a run's row is wide, and a search may have to look at every run.
    const page = await db.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Run" WHERE ${conditions} ORDER BY "createdAt" DESC, id DESC LIMIT ${limit + 1}`;
    const rows = await db.run.findMany({
      where: { id: { in: page.slice(0, limit).map(({ id }) => id) } },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      include: runSummaryInclude,
      omit: runSummaryOmit,
    });
    return { runs: rows.map(toRunSummary), nextCursor: page[limit]?.id ?? null };
  },
});
