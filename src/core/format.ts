import parse from "parse-duration";
import prettyMs from "pretty-ms";
import { HOUR_MS } from "./time";

const DURATION = /^(0|(\d+(\.\d+)?\s*(ms|[dhms])\s*)+)$/i;

/** The two largest units, such as "1h 30m". `parseDuration` reads it back. */
export function formatDuration(ms: number): string {
  if (ms < 0.5) return "0s";
  const rounded = Math.round(ms) < 1000 ? Math.round(ms) : Math.round(ms / 1000) * 1000;
  return prettyMs(rounded, { hideYearAndDays: true, hideSeconds: rounded >= HOUR_MS });
}

/** Milliseconds for "2h", "1h30m", "90s" or "500ms"; else null. Only 0 may lack its unit, since "30" could be anything. */
export function parseDuration(text: string): number | null {
  const ms = DURATION.test(text.trim()) ? parse(text) : null;
  return ms && Math.round(ms);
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
