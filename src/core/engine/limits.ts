import { formatDuration } from "../format";
import { isAtRest } from "../statuses";
import { workedMs } from "../time";
import type { Draft } from "./draft";
import { isClosingHook } from "./hooks";
import { truncateQueue } from "./merge-queue";
import { isWorkJob } from "./predicates";
import type { Reason, RunState } from "./state";

export function countedIterations({ iterations, chatTurns }: Pick<RunState, "iterations" | "chatTurns">): number {
  return iterations - chatTurns;
}

/** How many more iterations may be queued. A limit only ever blocks the next start. */
export function iterationsLeft(run: RunState): number {
  const queued = run.jobs.filter((job) => job.startedAt === null && isWorkJob(run, job)).length;
  const left = (run.settings.maxIterations ?? Number.POSITIVE_INFINITY) - countedIterations(run);
  return Math.min(left, run.once ? 1 : left) - queued;
}

export function iterationLimit(run: RunState): Reason | null {
  const { maxIterations } = run.settings;
  if (maxIterations === null || countedIterations(run) < maxIterations) return null;
  return { code: "iteration_limit", text: `It reached its iteration limit of ${maxIterations}.` };
}

/** The clock runs while any of the run's jobs does. */
export function clockWork({ run, world }: Draft): void {
  const working = run.jobs.some((job) => job.startedAt !== null && !isClosingHook(job));
  if (working) {
    run.workingSince ??= world.now;
  } else {
    run.workMs = workedMs(run, world.now);
    run.workingSince = null;
  }
}

export function haltWork(draft: Draft): void {
  truncateQueue(draft, 0);
  draft.cancelJobs((job) => draft.run.intent === "abort" || !isClosingHook(job));
}

export function enforceTimeLimit(draft: Draft): void {
  const { run, world } = draft;
  if (workedMs(run, world.now) < run.settings.maxRuntimeMs) return;
  const text = `It reached its time limit of ${formatDuration(run.settings.maxRuntimeMs)}.`;
  if (run.intent !== "abort") run.ending = { status: "stopped", code: "time_limit", text };
  haltWork(draft);
}

/** When the run next needs a tick if nothing else happens. */
export function wakeAt(run: RunState): number | null {
  if (isAtRest(run.status)) return null;
  const timed = run.workingSince !== null && run.jobs.some((job) => !job.cancelled);
  const deadline = timed ? (run.workingSince ?? 0) + run.settings.maxRuntimeMs - run.workMs : null;
  const times = [deadline, run.holdOff?.until ?? null, run.heldBack?.until ?? null].filter((time) => time !== null);
  return times.length > 0 ? Math.min(...times) : null;
}
