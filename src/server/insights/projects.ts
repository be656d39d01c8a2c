import { z } from "zod";
import type { SpendNotes } from "@/core/money/spend";
import type { RunStatus } from "@/core/statuses";
import { isVisibleSql } from "../auth/visible-sql";
import { Prisma } from "../database/generated/client";
import { defineOperation } from "../operation";

interface ProjectFigures extends SpendNotes {
  id: string;
  name: string;
  source: string;
  isArchived: boolean;
  runs: number;
  costUsd: number | null;
  lastRun: { name: string; status: RunStatus; createdAt: number } | null;
}

const sumOf = (note: keyof SpendNotes) => Prisma.sql`sum((r.engine -> 'spend' ->> ${note}::text)::float8)`;

/** The reader's projects, the one used last first. */
export const getProjectFigures = defineOperation({
  permission: "read",
  input: z.void(),
  run: ({ db, actor }): Promise<ProjectFigures[]> => db.$queryRaw`
    SELECT p.id, p.name, p.source, p."archivedAt" IS NOT NULL AS "isArchived", count(r.id)::int AS runs, sum(r."costUsd") AS "costUsd",
      coalesce(${sumOf("estimatedUsd")}, 0) AS "estimatedUsd", coalesce(${sumOf("unpriced")}, 0) AS unpriced,
      ${sumOf("subscriptionUsd")} AS "subscriptionUsd",
      coalesce(${sumOf("subscriptionIterations")}, 0) AS "subscriptionIterations",
      (SELECT json_build_object('name', l.name, 'status', l.status, 'createdAt', extract(epoch FROM l."createdAt") * 1000)
       FROM "Run" l WHERE l."projectId" = p.id AND NOT l."isHidden" ORDER BY l."createdAt" DESC LIMIT 1) AS "lastRun"
    FROM "Project" p LEFT JOIN "Run" r ON r."projectId" = p.id AND NOT r."isHidden"
    WHERE ${isVisibleSql(actor, Prisma.sql`p.id`)}
    GROUP BY p.id
    ORDER BY coalesce(max(r."createdAt"), p."createdAt") DESC`,
});
