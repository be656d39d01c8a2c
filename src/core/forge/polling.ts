import { DAY_MS } from "../time";

const SLOWEST = 15;
const FIRST_RETRY_MS = 2_000;

interface Polling {
  pollMs: number;
  /** Null while the run moves. */
  restingSince: number | null;
  lastWebhookAt: number | null;
}

/** Each pass spends the token's rate limit, so a pull request that lies still is asked about less and less. */
export function pollDelay({ pollMs, restingSince, lastWebhookAt }: Polling, now: number): number {
  // With webhooks that arrive, polling only makes up for one that was lost.
  if (lastWebhookAt !== null && now - lastWebhookAt < DAY_MS) return SLOWEST * pollMs;
  return Math.min(Math.max(pollMs, (now - (restingSince ?? now)) / 20), SLOWEST * pollMs);
}

/** After this many failed passes running. */
export function retryDelay(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), 15 * 60_000);
}
