import { z } from "zod";
import { addUsd, type SpendNotes } from "@/core/money/spend";
import type { RunStatus } from "@/core/statuses";
import { isVisibleSql } from "../auth/visible-sql";
import { Prisma } from "../database/generated/client";
import { defineOperation } from "../operation";
import type { Platform } from "../services";
import { RunCache } from "./run-cache";

interface Cost extends SpendNotes {
  costUsd: number | null;
}

interface LastRun {
  name: string;
  status: RunStatus;
  createdAt: number;
}

export interface RunCost extends LastRun {
  runId: string;
  projectId: string;
  costUsd: number | null;
  spend: SpendNotes;
}

interface ProjectRow {
  id: string;
  name: string;
  source: string;
  isArchived: boolean;
  createdAt: number;
}

export function cacheCosts({ db, bus }: Platform): RunCache<RunCost> {
  return new RunCache(bus, {
    list: async () => (await db.run.findMany({ select: { id: true } })).map(({ id }) => id),
    load: (runIds) => db.$queryRaw`
      SELECT id AS "runId", "projectId", name, status, date_part('epoch', "createdAt") * 1000 AS "createdAt", "costUsd",
        (engine -> 'spend') - 'tokens' AS spend
      FROM "Run" WHERE id = ANY(${runIds}) AND NOT "isHidden"`,
  });
}

function addUp(runs: RunCost[]): Cost {
  const sum: Cost = { costUsd: null, estimatedUsd: 0, unpriced: 0, subscriptionUsd: null, subscriptionIterations: 0 };
  for (const { costUsd, spend } of runs) {
    sum.costUsd = addUsd(sum.costUsd, costUsd);
    sum.estimatedUsd += spend.estimatedUsd;
    sum.unpriced += spend.unpriced;
    sum.subscriptionUsd = addUsd(sum.subscriptionUsd, spend.subscriptionUsd);
    sum.subscriptionIterations += spend.subscriptionIterations;
  }
  return sum;
}

function latestOf(runs: RunCost[]): LastRun | null {
  if (runs.length === 0) return null;
  const { name, status, createdAt } = runs.reduce((latest, run) => (run.createdAt > latest.createdAt ? run : latest));
  return { name, status, createdAt };
}

/** The reader's projects, the one used last first. */
export const getProjectFigures = defineOperation({
  permission: "read",
  input: z.void(),
  async run({ db, actor, insights }) {
    const [projects, costs] = await Promise.all([
      db.$queryRaw<ProjectRow[]>`
        SELECT id, name, source, "archivedAt" IS NOT NULL AS "isArchived", date_part('epoch', "createdAt") * 1000 AS "createdAt"
        FROM "Project" WHERE ${isVisibleSql(actor, Prisma.sql`id`)}`,
      insights.costs.read(0),
    ]);
    const runsOf = new Map(projects.map(({ id }): [string, RunCost[]] => [id, []]));
    for (const run of costs) runsOf.get(run.projectId)?.push(run);
    return projects
      .map((project) => {
        const runs = runsOf.get(project.id) ?? [];
        return Object.assign(project, addUp(runs), { runs: runs.length, lastRun: latestOf(runs) });
      })
      .sort((a, b) => (b.lastRun ?? b).createdAt - (a.lastRun ?? a).createdAt);
  },
});
