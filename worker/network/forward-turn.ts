import { setTimeout as sleep } from "node:timers/promises";
import { parseForwards } from "@/core/network/settings";
import type { JobContext } from "../jobs/context";

const INTERVAL_MS = 250;

/** Rounds of checks that share a forwarded service run one at a time. The server knows whose turn it is. */
export async function awaitForwardTurn({ job, server, log, stop }: JobContext): Promise<void> {
  const names = parseForwards(job.confinement.forwards).map(({ name }) => name);
  const mustWait = async () => (await server.hasForwardTurn?.(job.lease)) === false;
  if (names.length === 0 || !(await mustWait())) return;
  log.note(`Waiting for other checks to finish with ${names.join(", ")}.`);
  do await sleep(INTERVAL_MS, null, { signal: stop });
  while (await mustWait());
}
