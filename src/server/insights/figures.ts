import type { TokenUsage } from "@/core/agents/events";
import { NO_SPEND, type SpendNotes } from "@/core/money/spend";
import type { Actor } from "../auth/actor";
import { isVisibleSql } from "../auth/visible-sql";
import type { Database } from "../database/client";
import { Prisma } from "../database/generated/client";

export interface Figures extends SpendNotes {
  /** Null: no iteration reported one. */
  costUsd: number | null;
  tokens: TokenUsage | null;
  landed: number;
  unverified: number;
  /** Of the stories that landed or failed, the share that landed with one attempt. */
  firstTryRate: number | null;
  medianStoryMs: number | null;
}

export const NO_FIGURES: Figures = {
  ...NO_SPEND,
  costUsd: null,
  tokens: null,
  landed: 0,
  unverified: 0,
  firstTryRate: null,
  medianStoryMs: null,
};

const GROUP_KEYS = {
  project: Prisma.sql`r."projectId"`,
  // What is started with the data folder's token is the first admin's.
  person: Prisma.sql`coalesce(r."startedById", (SELECT id FROM "User" ORDER BY "createdAt" LIMIT 1), 'owner')`,
  agent: Prisma.sql`i.agent`,
  model: Prisma.sql`coalesce(i.model, '(' || i.agent || ')')`,
};

export interface Scope {
  /** Only their projects count. */
  actor: Actor;
  firstDay: string;
  timeZone: string;
  by: keyof typeof GROUP_KEYS;
  /** The group that the days and the total are narrowed to. */
  focus: string | null;
}

/** A group's row has only a key, a day's row only a day, and the total's row neither. */
export type FiguresRow = Partial<Figures> & { key: string | null; day: string | null };

function aggregate(db: Database, { timeZone, focus }: Scope, facts: Prisma.Sql, measures: Prisma.Sql) {
  return db.$queryRaw<FiguresRow[]>`
    WITH facts AS MATERIALIZED (${facts})
    SELECT key, NULL AS day, ${measures} FROM facts GROUP BY key
    UNION ALL
    SELECT NULL, to_char(day, 'YYYY-MM-DD'), ${measures}
    FROM (SELECT *, (at AT TIME ZONE 'UTC' AT TIME ZONE ${timeZone})::date AS day FROM facts) dated
    WHERE ${focus}::text IS NULL OR key = ${focus}
    GROUP BY ROLLUP (dated.day)`;
}

/** Cost belongs to the iteration that spent it, and a story to the agent and model of its last attempt. */
export async function queryFigures(db: Database, scope: Scope): Promise<FiguresRow[]> {
  const key = GROUP_KEYS[scope.by];
  const start = Prisma.sql`(${scope.firstDay}::timestamp AT TIME ZONE ${scope.timeZone} AT TIME ZONE 'UTC')`;
  const visible = isVisibleSql(scope.actor, Prisma.sql`r."projectId"`);
  const iterations = Prisma.sql`
    SELECT ${key} AS key, j."endedAt" AS at, i."costUsd", i."isEstimate", i."isPartial", i."subscriptionUsd", i.billing, i.usage
    FROM "Job" j JOIN "Iteration" i ON i."jobId" = j.id JOIN "Run" r ON r.id = j."runId"
    WHERE ${visible} AND j."endedAt" >= ${start} AND (i.outcome <> 'fault' OR i."costUsd" > 0 OR i.usage IS NOT NULL OR i."isPartial")`;
  const stories = Prisma.sql`
    SELECT (array_agg(${key} ORDER BY i.number DESC))[1] AS key, s."endedAt" AS at, s.proof, count(*) AS attempts,
      s.status = 'done' AS landed, extract(epoch FROM s."endedAt" - s."startedAt")::float8 * 1000 AS ms
    FROM "Story" s JOIN "Run" r ON r.id = s."runId"
      JOIN "Job" j ON j."runId" = s."runId" AND j."storyKey" = s.key
      JOIN "Iteration" i ON i."jobId" = j.id AND i.step <> 'review' AND i.outcome <> 'fault'
    WHERE ${visible} AND s."endedAt" >= ${start} AND (s.status = 'failed' OR (s.status = 'done' AND s.commit IS NOT NULL))
    GROUP BY s."runId", s.key`;
  const costMeasures = Prisma.sql`
    sum("costUsd") AS "costUsd", count(*) FILTER (WHERE "costUsd" IS NULL OR "isPartial")::int AS unpriced,
    coalesce(sum("costUsd") FILTER (WHERE "isEstimate"), 0) AS "estimatedUsd",
    sum("subscriptionUsd") AS "subscriptionUsd",
    count(*) FILTER (WHERE billing = 'subscription')::int AS "subscriptionIterations",
    CASE WHEN count(usage) > 0 THEN jsonb_build_object(
      'fresh', sum((usage -> 'fresh')::float8), 'cacheRead', sum((usage -> 'cacheRead')::float8),
      'cacheWrite', sum((usage -> 'cacheWrite')::float8), 'output', sum((usage -> 'output')::float8)) END AS tokens`;
  const storyMeasures = Prisma.sql`
    count(*) FILTER (WHERE landed)::int AS landed,
    count(*) FILTER (WHERE landed AND proof = 'unverified')::int AS unverified,
    avg((landed AND attempts = 1)::int)::float8 AS "firstTryRate",
    percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) FILTER (WHERE landed) AS "medianStoryMs"`;
  const rows = await Promise.all([
    aggregate(db, scope, iterations, costMeasures),
    aggregate(db, scope, stories, storyMeasures),
  ]);
  return rows.flat();
}
