import type { Database } from "../database/client";

/** What all runs have done since a time. The cost is null when there were iterations and none reported one. */
export async function totalsSince(db: Database, since: Date) {
  const endedAt = { gt: since };
  const [landed, ended, iterations] = await Promise.all([
    db.story.count({ where: { status: "done", commit: { not: null }, endedAt } }),
    db.run.count({ where: { endedAt, isTest: false } }),
    db.iteration.aggregate({
      where: { job: { endedAt }, outcome: { not: "fault" } },
      _sum: { costUsd: true },
      _count: { _all: true, costUsd: true },
    }),
  ]);
  const unpriced = iterations._count._all - iterations._count.costUsd;
  return { landed, ended, costUsd: iterations._sum.costUsd ?? (unpriced > 0 ? null : 0), unpriced };
}
