import { visibleProjects } from "../auth/actor";
import { Tally } from "../insights/tally";
import { readWork } from "../insights/work";
import type { Context } from "../operation";

/** What the reader's runs have done since a time. The cost is null when there were iterations and none reported one. */
export async function totalsSince(context: Context, since: number) {
  const where = { endedAt: { gt: new Date(since) }, isHidden: false, projectId: visibleProjects(context.actor).id };
  const [ended, runs] = await Promise.all([context.db.run.count({ where }), readWork(context, since)]);
  const tally = new Tally();
  let landed = 0;
  for (const { iterations, stories } of runs) {
    for (const iteration of iterations) if (iteration.at > since) tally.addIteration(iteration);
    for (const { at, hasLanded } of stories) if (at > since && hasLanded) landed++;
  }
  const { costUsd, estimatedUsd, unpriced } = tally.figures();
  return { landed, ended, costUsd: unpriced > 0 ? costUsd || null : costUsd, estimatedUsd, unpriced };
}
