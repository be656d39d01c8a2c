import { ACTOR_KINDS, type AuditFilter } from "@/protocol/audit";
import { isVisibleSql } from "../auth/visible-sql";
import { Prisma } from "../database/generated/client";
import type { Context } from "../operation";
import { anyOf, key, type Range, startingWith, visibleTo } from "./terms";

const { sql } = Prisma;

/** An entry's time is taken before its id, so neighbours can be out of order, but not by this many. */
const NEIGHBOURS = 1_000;
/** These do not set their words apart, so the index knows only where a phrase starts. */
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export const utc = (moment: string) => sql`(${moment}::timestamptz AT TIME ZONE 'UTC')`;
export const isActorKind = (who: string) => ACTOR_KINDS.some((kind) => kind === who);
export const wordsOf = (search = "") => search.split(/\s+/).filter(Boolean);

interface Found extends Range {
  texts: { words: string[]; projectIds: string[] }[];
}

function look({ db, actor }: Context, { projectId, since, until }: AuditFilter, texts: string[]) {
  const near = (condition: Prisma.Sql, order: Prisma.Sql) =>
    sql`(SELECT id FROM "AuditEntry" WHERE ${condition} ORDER BY at ${order} LIMIT ${NEIGHBOURS}) near`;
  const upToEnd = until ? near(sql`at < ${utc(until)}`, sql`DESC`) : sql`"AuditEntry"`;
  const oldest = since ? sql`(SELECT min(id) FROM ${near(sql`at >= ${utc(since)}`, sql`ASC`)})` : sql`0`;
  return db.$queryRaw<[Found]>`
    SELECT coalesce((SELECT max(id) FROM ${upToEnd}), 0)::float8 AS newest,
      coalesce(${oldest}, ${Number.MAX_SAFE_INTEGER}::bigint)::float8 AS oldest,
      (SELECT coalesce(json_agg(json_build_object('words', audit_words(text), 'projectIds', ARRAY(
          SELECT id FROM "Project" WHERE strpos(lower(name), lower(text)) > 0 AND ${projectId ? sql`id = ${projectId}` : isVisibleSql(actor, sql`id`)}
        ))), '[]') FROM unnest(${texts}::text[]) text) AS texts`;
}

/** What narrows a filter down in the index. More may match it than match the filter, which is checked afterwards. */
export async function planSearch(context: Context, filter: AuditFilter): Promise<{ terms: string[]; range: Range }> {
  const { actor } = context;
  const { search, projectId, action, actor: who } = filter;
  const asked = [...wordsOf(search), ...(who && !isActorKind(who) ? [who] : [])];
  const [{ texts, ...range }] = await look(
    context,
    filter,
    asked.filter((text) => !UNSPACED_SCRIPT.test(text)),
  );
  const terms = texts
    .filter(({ words }) => words.length > 0)
    .map(({ words, projectIds }) => anyOf([startingWith(words), ...projectIds.map((id) => key("project", id))]));
  if (action) terms.push(key("action", action));
  if (who && isActorKind(who)) terms.push(key("kind", who));
  // A run's entries have an index of their own, which is all that they need.
  if (filter.run && terms.length === 0) return { terms, range };
  if (filter.run) terms.push(key("run", filter.run));
  if (projectId) terms.push(key("project", projectId));
  else terms.push(...visibleTo(actor));
  return { terms, range };
}
