import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/core/errors";
import { DAY_MS } from "@/core/time";

const INTERVAL_MS = 5_000;
const KEEP_MS = 14 * DAY_MS;
/** Long enough for a project's waiting processes to have ended. */
const KEEP_WHEN_LOW_MS = 60_000;

interface Housekeeping {
  diskProblem(): string | null;
  prune(maxIdleMs: number): Promise<void>;
  /** The disk has become too full, or has room again. */
  onChange(): void;
  report(message: string): void;
  stop: AbortSignal;
}

/** Prunes what is old, and sooner when the disk is low, until the worker stops. */
export async function keepHouse({ diskProblem, prune, onChange, report, stop }: Housekeeping): Promise<void> {
  let known: string | null = null;
  let lastFailure = "";
  while (!stop.aborted) {
    const problem = diskProblem();
    if (problem !== known) {
      report(problem ?? "The worker has room on its disk again.");
      onChange();
    }
    known = problem;
    await prune(problem ? KEEP_WHEN_LOW_MS : KEEP_MS).catch((error) => {
      if (messageOf(error) !== lastFailure) report(`Old workspaces could not be removed: ${messageOf(error)}`);
      lastFailure = messageOf(error);
    });
    await sleep(INTERVAL_MS, null, { ref: false });
  }
}
