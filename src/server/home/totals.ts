import type { Database } from "../database/client";
import type { Prisma } from "../database/generated/client";

/** What the runs of these projects have done since a time. The cost is null when there were iterations and none reported one. */
export async function totalsSince(db: Database, project: Prisma.ProjectWhereInput, since: Date) {
  const endedAt = { gt: since };
  const [landed, ended, iterations] = await Promise.all([
    db.story.count({ where: { status: "done", commit: { not: null }, endedAt, run: { project } } }),
    db.run.count({ where: { endedAt, isHidden: false, project } }),
    db.iteration.aggregate({
      where: { job: { endedAt, run: { project } }, outcome: { not: "fault" } },
      _sum: { costUsd: true },
      _count: { _all: true, costUsd: true },
    }),
  ]);
  const unpriced = iterations._count._all - iterations._count.costUsd;
  return { landed, ended, costUsd: iterations._sum.costUsd ?? (unpriced > 0 ? null : 0), unpriced };
}
