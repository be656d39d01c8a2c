import type { Charge } from "@/core/money/spend";
import { visibleProjectIds } from "../auth/actor";
import { Prisma } from "../database/generated/client";
import type { Context } from "../operation";
import type { Platform } from "../services";
import { RunCache } from "./run-cache";

export interface Worked {
  at: number;
  /** Null for a story that took no iteration, such as a revert. */
  agent: string | null;
  model: string | null;
}

export type EndedIteration = Worked & Charge;

/** It has landed or failed, and belongs to the agent and model of its last attempt. */
export interface EndedStory extends Worked {
  hasLanded: boolean;
  isUnverified: boolean;
  attempts: number;
  ms: number | null;
}

export interface RunWork {
  runId: string;
  projectId: string;
  startedById: string | null;
  iterations: EndedIteration[];
  stories: EndedStory[];
  lastAt: number;
}

const milliseconds = (time: Prisma.Sql) => Prisma.sql`round(date_part('epoch', ${time}) * 1000)`;

// An iteration that a limit or its worker's end cut short has spent money too.
const ITERATIONS = Prisma.sql`
  SELECT ${milliseconds(Prisma.sql`j."endedAt"`)} AS at, i.agent, i.model, i.usage, i."costUsd", i."isEstimate", i."isPartial",
    i.billing IS NOT DISTINCT FROM 'subscription' AS "isSubscription", i."subscriptionUsd"
  FROM "Job" j JOIN "Iteration" i ON i."jobId" = j.id
  WHERE j."runId" = r.id AND j."endedAt" IS NOT NULL
    AND (i.outcome <> 'fault' OR i."costUsd" > 0 OR i.usage IS NOT NULL OR i."isPartial")`;

const STORIES = Prisma.sql`
  SELECT ${milliseconds(Prisma.sql`s."endedAt"`)} AS at, last.agent, last.model, coalesce(last.attempts, 0) AS attempts,
    s.status = 'done' AS "hasLanded", s.proof IS NOT DISTINCT FROM 'unverified' AS "isUnverified",
    ${milliseconds(Prisma.sql`s."endedAt" - s."startedAt"`)} AS ms
  FROM "Story" s LEFT JOIN LATERAL (
    SELECT i.agent, i.model, count(*) OVER () AS attempts FROM "Job" j JOIN "Iteration" i ON i."jobId" = j.id
    WHERE j."runId" = s."runId" AND j."storyKey" = s.key AND i.step <> 'review' AND i.outcome <> 'fault'
    ORDER BY i.number DESC LIMIT 1
  ) last ON true
  WHERE s."runId" = r.id AND s."endedAt" IS NOT NULL AND (s.status = 'failed' OR (s.status = 'done' AND s.commit IS NOT NULL))`;

export function cacheWork({ db, pool, bus }: Platform): RunCache<RunWork> {
  return new RunCache(bus, {
    async list(since) {
      const rows = await db.$queryRaw<{ runId: string }[]>`
        SELECT "runId" FROM "Job" WHERE "endedAt" >= ${since} UNION SELECT "runId" FROM "Story" WHERE "endedAt" >= ${since}`;
      return rows.map(({ runId }) => runId);
    },
    async load(runIds) {
      // Through the pool, as Prisma would copy all this JSON several times.
      const { text, values } = Prisma.sql`
        SELECT r.id AS "runId", r."projectId", r."startedById",
          (SELECT coalesce(json_agg(each), '[]') FROM (${ITERATIONS}) each) AS iterations,
          (SELECT coalesce(json_agg(each), '[]') FROM (${STORIES}) each) AS stories
        FROM "Run" r WHERE r.id = ANY(${runIds})`;
      const { rows } = await pool.query<Omit<RunWork, "lastAt">>(text, values);
      return rows.map((run) => {
        const lastAt = [...run.iterations, ...run.stories].reduce((last, { at }) => Math.max(last, at), 0);
        return Object.assign(run, { lastAt });
      });
    },
  });
}

/** The runs of the reader's projects that have worked since then. Each comes with its earlier work too. */
export async function readWork({ actor, insights }: Context, since: number): Promise<RunWork[]> {
  const ids = visibleProjectIds(actor);
  const visible = ids && new Set(ids);
  const runs = await insights.work.read(since);
  return runs.filter(({ lastAt, projectId }) => lastAt >= since && (!visible || visible.has(projectId)));
}
