import { addUsd } from "@/core/money/spend";
import type { Database } from "../database/client";
import { Prisma } from "../database/generated/client";

/** What the runs of these projects have done since a time. The cost is null when there were iterations and none reported one. */
export async function totalsSince(db: Database, project: Prisma.ProjectWhereInput, since: Date) {
  const endedAt = { gt: since };
  const [landed, ended, groups] = await Promise.all([
    db.story.count({ where: { status: "done", commit: { not: null }, endedAt, run: { project } } }),
    db.run.count({ where: { endedAt, isHidden: false, project } }),
    db.iteration.groupBy({
      by: ["isEstimate", "isPartial"],
      // One that a limit or its worker's end cut short has spent money too.
      where: {
        job: { endedAt, run: { project } },
        OR: [
          { outcome: { not: "fault" } },
          { costUsd: { gt: 0 } },
          { usage: { not: Prisma.DbNull } },
          { isPartial: true },
        ],
      },
      _sum: { costUsd: true },
      _count: { _all: true, costUsd: true },
    }),
  ]);
  let costUsd: number | null = null;
  let [estimatedUsd, unpriced] = [0, 0];
  for (const { isEstimate, isPartial, _sum, _count } of groups) {
    costUsd = addUsd(costUsd, _sum.costUsd);
    if (isEstimate) estimatedUsd += _sum.costUsd ?? 0;
    unpriced += _count._all - (isPartial ? 0 : _count.costUsd);
  }
  return { landed, ended, costUsd: unpriced > 0 ? costUsd || null : (costUsd ?? 0), estimatedUsd, unpriced };
}
