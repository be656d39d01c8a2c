import type { AuditEntryView, AuditFilter } from "@/protocol/audit";
import { type Actor, visibleProjectIds } from "../auth/actor";
import { allOf } from "../database/all-of";
import { Prisma } from "../database/generated/client";
import type { Context } from "../operation";
import { isActorKind, planSearch, utc, wordsOf } from "./plan-search";
import { readNewest } from "./terms";

const { sql } = Prisma;
const PROJECT_NAME = sql`(SELECT name FROM "Project" WHERE id = e."projectId")`;

/** An admin sees all. Anyone else sees their projects' entries, and their own that belong to no project. */
function visibleEntries(actor: Actor): Prisma.Sql {
  const ids = visibleProjectIds(actor);
  if (ids === null) return sql`TRUE`;
  return sql`(e."projectId" = ANY(${ids}) OR (e."projectId" IS NULL AND e."actorId" = ${actor.id}))`;
}

function visibleAddress(actor: Actor): Prisma.Sql {
  return visibleProjectIds(actor) ? sql`CASE WHEN e."actorId" = ${actor.id} THEN e.address END` : sql`e.address`;
}

const holds = (columns: Prisma.Sql, text: string) => sql`strpos(lower(concat_ws(' ', ${columns})), lower(${text})) > 0`;

function conditions(actor: Actor, { search, projectId, run, action, actor: who, since, until }: AuditFilter) {
  const names = sql`e."actorName", e."tokenName"`;
  const texts = sql`e.summary, e.action, ${names}, ${visibleAddress(actor)}, e."runId", e."storyKey", ${PROJECT_NAME}, e.data`;
  return allOf([
    visibleEntries(actor),
    projectId && sql`e."projectId" = ${projectId}`,
    run && sql`e."runId" = ${run}`,
    action && sql`${action} IN (e.action, split_part(e.action, '.', 1))`,
    who && (isActorKind(who) ? sql`e."actorKind" = ${who}` : holds(names, who)),
    since && sql`e.at >= ${utc(since)}`,
    until && sql`e.at < ${utc(until)}`,
    ...wordsOf(search).map((word) => holds(texts, word)),
  ]);
}

/** A run may be named by its name. An id stays as it is, as the run may have been deleted. */
async function withRunId({ db, actor }: Context, filter: AuditFilter): Promise<AuditFilter> {
  if (!filter.run) return filter;
  const ids = visibleProjectIds(actor);
  const where = { name: filter.run, projectId: filter.projectId || (ids ? { in: ids } : undefined) };
  const named = await db.run.findFirst({ where, orderBy: { createdAt: "desc" }, select: { id: true } });
  return { ...filter, run: named?.id ?? filter.run };
}

/** Newest first, from the entry `cursor` on. */
export async function readEntries(context: Context, asked: AuditFilter, cursor: string | null, limit: number) {
  const { db, actor } = context;
  const filter = await withRunId(context, asked);
  const { terms, range } = await planSearch(context, filter);
  if (cursor) range.newest = Math.min(range.newest, Number(cursor));
  const rows = await readNewest(
    terms,
    conditions(actor, filter),
    range,
    limit + 1,
    (entries) => db.$queryRaw<AuditEntryView[]>`
      SELECT e.id::text, to_char(e.at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS at,
        e."actorKind", e."actorId", e."actorName", e."tokenName", ${visibleAddress(actor)} AS address,
        e.action, e.summary, e."projectId", ${PROJECT_NAME} AS "projectName", e."runId", e."storyKey", e.data
      FROM ${entries} ORDER BY e.id DESC LIMIT ${limit + 1}`,
  );
  return { entries: rows.slice(0, limit), nextCursor: rows[limit]?.id ?? null };
}
