export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Such as "2026-01-31", in UTC. */
export function isoDay(at: Date | number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** How long a run has worked. A clock that is behind the server's takes nothing away. */
export function workedMs(
  { workMs, workingSince }: { workMs: number; workingSince: number | null },
  now: number,
): number {
  return workMs + (workingSince === null ? 0 : Math.max(0, now - workingSince));
}
