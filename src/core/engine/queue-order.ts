import { type JobNeeds, needsOf } from "../fleet/needs";
import { isLandingStep } from "./schedule";
import type { RunState } from "./state";

export interface QueuedJob {
  id: string;
  needs: JobNeeds;
  /** Lower goes first. */
  priority: number;
}

/**
 * The run's unclaimed jobs, checks first. An iteration ranks by how many slots its run would hold with it,
 * so a free slot goes to the run that has the fewest. Landing work goes ahead of all that.
 */
export function queuedJobs(run: RunState): QueuedJob[] {
  let held = run.jobs.filter((job) => job.startedAt !== null).length;
  const isUrgent = (job: RunState["jobs"][number]) => job.kind === "checks" || isLandingStep(run, job.step);
  return run.jobs
    .filter((job) => job.startedAt === null)
    .sort((a, b) => Number(isUrgent(b)) - Number(isUrgent(a)))
    .map((job) => ({ id: job.id, needs: needsOf(run, job), priority: isUrgent(job) ? 1 : 2 + held++ }));
}
