import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

export interface Supervision {
  name: string;
  logger: Logger;
  start(): Promise<ChildProcess>;
  /** How to stop it: each signal with the time that it gets before the next. SIGKILL comes last. */
  stopSignals: Array<[signal: NodeJS.Signals, graceMs: number]>;
}

function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

function endOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => (hasEnded(child) ? resolve() : child.once("exit", () => resolve())));
}

/** Starts a child, and again whenever it ends. Rejects if the first start fails. Returns the function that stops it. */
export async function supervise({ name, logger, start, stopSignals }: Supervision): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const stopRequested = new Promise((resolve) => signal.addEventListener("abort", resolve));
  let child = await start();

  async function keepAlive() {
    let pauseMs = SHORTEST_PAUSE_MS;
    for (;;) {
      const startedAt = Date.now();
      await Promise.race([endOf(child), stopRequested]);
      if (signal.aborted) return;
      logger.warn(`${name} ended (${child.signalCode ?? `exit code ${child.exitCode}`}), and is started again`);
      const ranWell = Date.now() - startedAt > LONGEST_PAUSE_MS;
      pauseMs = ranWell ? SHORTEST_PAUSE_MS : Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
      await Promise.race([sleep(pauseMs), stopRequested]);
      if (signal.aborted) return;
      try {
        child = await start();
      } catch (error) {
        logger.error({ err: error }, `${name} did not start`);
      }
    }
  }
  const keeping = keepAlive();

  return async () => {
    stopping.abort();
    await keeping;
    for (const [stopSignal, graceMs] of stopSignals) {
      child.kill(stopSignal);
      await Promise.race([endOf(child), sleep(graceMs, undefined, { ref: false })]);
    }
    child.kill("SIGKILL");
    await endOf(child);
  };
}
