import type { AgentFailure } from "../agents/events";
import { keepStart, oneLine } from "../text";
import { DAY_MS } from "../time";

const FIRST_WAIT_MS = 30_000;
const MAX_BACKOFF_MS = 30 * 60_000;
/** A stated reset beyond any plan's window is a provider's slip, and is tried again then. */
const MAX_WAIT_MS = 31 * DAY_MS;
/** About a day of backoff. After it a run asks for a person instead of waiting for ever. */
export const MAX_STRIKES = 50;

export interface CoolDown {
  since: number;
  until: number;
  /** Limits met in a row, each after the wait for the one before. */
  strikes: number;
  text: string;
}

const CAUSES: Partial<Record<AgentFailure["kind"], string>> = {
  rate_limit: "is rate limited",
  quota: "has used up its quota",
  outage: "cannot reach its provider",
};

/** Such a failure passes with time, and says nothing about the story. */
export function isLimitFailure({ kind }: AgentFailure): boolean {
  return kind in CAUSES;
}

/** The credentials that have met a limit, by their payer's key. One table serves every run. */
export class CoolDowns {
  readonly #entries: Map<string, CoolDown>;

  constructor(entries: Iterable<readonly [string, CoolDown]> = []) {
    this.#entries = new Map(entries);
  }

  /** Also one whose wait is over, as long as nothing has succeeded since. */
  find(key: string): CoolDown | null {
    return this.#entries.get(key) ?? null;
  }

  active(now: number): [string, CoolDown][] {
    return [...this.#entries].filter(([, { until }]) => until > now);
  }

  /** Iterations that began before the last strike met the same limit, so they count as one. */
  strike(key: string, { kind, message, resetsAt }: AgentFailure, startedAt: number, now: number): CoolDown {
    const last = this.#entries.get(key);
    const isSameLimit = last !== undefined && startedAt <= last.since;
    const strikes = isSameLimit ? last.strikes : (last?.strikes ?? 0) + 1;
    const stated = resetsAt !== null && resetsAt > now ? Math.min(resetsAt, now + MAX_WAIT_MS) : null;
    if (isSameLimit && last.until > now && (stated ?? 0) <= last.until) return last;
    const until = Math.round(stated ?? now + Math.min(FIRST_WAIT_MS * 2 ** (strikes - 1), MAX_BACKOFF_MS));
    const entry = { since: now, until, strikes, text: `${CAUSES[kind]}: ${keepStart(oneLine(message), 300)}` };
    this.#entries.set(key, entry);
    return entry;
  }

  /** Whether it ended one. An iteration that began before the limit was met proves nothing. */
  succeed(key: string, startedAt: number): boolean {
    const last = this.#entries.get(key);
    return last !== undefined && startedAt > last.since && this.#entries.delete(key);
  }

  /** A person says to try now. Whether there was anything to lift. */
  lift(key: string): boolean {
    return this.#entries.delete(key);
  }
}
