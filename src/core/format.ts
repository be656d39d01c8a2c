import { DAY_MS, HOUR_MS, MINUTE_MS } from "./time";

const UNIT_MS = { d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: 1000, ms: 1 };
const DURATION_PART = /(\d+(?:\.\d+)?)\s*(ms|[dhms])\s*/gy;

/** The two largest units, such as "1h 30m". `parseDuration` reads it back. */
export function formatDuration(ms: number): string {
  if (Math.round(ms) < UNIT_MS.s) return ms < 0.5 ? "0s" : `${Math.round(ms)}ms`;
  const seconds = Math.round(ms / UNIT_MS.s);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return minutes > 0 ? `${hours}h ${minutes}m` : `${hours}h`;
  if (minutes > 0) return seconds % 60 > 0 ? `${minutes}m ${seconds % 60}s` : `${minutes}m`;
  return `${seconds}s`;
}

/** Milliseconds for "2h", "1h30m", "90s" or "500ms"; else null. Only 0 may lack its unit, since "30" could be anything. */
export function parseDuration(text: string): number | null {
  const duration = text.trim().toLowerCase();
  if (duration === "0") return 0;
  let [ms, consumed] = [0, 0];
  for (const [part, amount, unit] of duration.matchAll(DURATION_PART)) {
    ms += Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
    consumed += part.length;
  }
  return consumed > 0 && consumed === duration.length ? Math.round(ms) : null;
}

/** "09:00" in local time, with the day if that is not today. */
export function formatClock(at: number, now = Date.now()): string {
  const date = new Date(at);
  const time = date.toTimeString().slice(0, 5);
  return date.toDateString() === new Date(now).toDateString() ? time : `${time} on ${date.toDateString().slice(0, 10)}`;
}

export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return "unknown";
  if (costUsd > 0 && costUsd < 0.005) return "<$0.01";
  return `$${groupThousands(costUsd.toFixed(2))}`;
}

/** "1 story", "2,000 stories". */
export function pluralise(count: number, noun: string, plural = `${noun.replace(/([^aeiou])y$/, "$1ie")}s`): string {
  return `${groupThousands(String(count))} ${count === 1 ? noun : plural}`;
}

// Not Intl: its first use costs a command more than 10 ms.
function groupThousands(digits: string): string {
  return digits.replace(/\B(?=(\d{3})+(?!\d))/g, ",");
}
