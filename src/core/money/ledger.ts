import type { RunState } from "../engine/state";

type Books = Pick<RunState, "id" | "jobs" | "costUsd">;

/** A project's monthly budget as one of its runs sees it. */
export interface MonthlyBudget {
  limitUsd: number;
  /** The month's spending is this plus the run's `costUsd`, so it stays right while the run's own cost moves. */
  offsetUsd: number;
  /** Set aside by the project's other runs. */
  reservedElsewhereUsd: number;
}

export function reservedUsd({ jobs }: Pick<RunState, "jobs">): number {
  return jobs.reduce((sum, job) => sum + (job.reservedUsd ?? 0), 0);
}

/** Months are counted in UTC. */
export function monthStart(now: number): number {
  const date = new Date(now);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
}

/** One project's spending this month, and what each of its runs has set aside. */
export class Ledger {
  readonly #held = new Map<string, number>();
  #month: number;
  #spentUsd: number;

  constructor(
    public limitUsd: number | null,
    spentUsd: number,
    now: number,
  ) {
    this.#month = monthStart(now);
    this.#spentUsd = spentUsd;
  }

  spentUsd(now: number): number {
    return monthStart(now) === this.#month ? this.#spentUsd : 0;
  }

  reservedUsd(exceptRunId?: string): number {
    let sum = 0;
    for (const [runId, usd] of this.#held) if (runId !== exceptRunId) sum += usd;
    return sum;
  }

  budgetFor(stored: Books, now: number): MonthlyBudget | null {
    if (this.limitUsd === null) return null;
    const offsetUsd = this.spentUsd(now) - (stored.costUsd ?? 0);
    return { limitUsd: this.limitUsd, offsetUsd, reservedElsewhereUsd: this.reservedUsd(stored.id) };
  }

  /** A change that is decided may yet fail to be stored, so until then the larger of the two states is held. */
  propose(stored: Books, next: Books): void {
    const unstoredUsd = (next.costUsd ?? 0) - (stored.costUsd ?? 0);
    this.#held.set(stored.id, Math.max(reservedUsd(stored), reservedUsd(next) + unstoredUsd));
  }

  /** The run has gone from `before` to `stored`, which is `before` again if nothing was stored. Whether money came free. */
  settle(before: Books, stored: Books, now: number): boolean {
    const [wasHeld, held] = [this.#held.get(stored.id) ?? 0, reservedUsd(stored)];
    this.#spentUsd = this.spentUsd(now) + (stored.costUsd ?? 0) - (before.costUsd ?? 0);
    this.#month = monthStart(now);
    if (held > 0) this.#held.set(stored.id, held);
    else this.#held.delete(stored.id);
    return held < wasHeld;
  }
}
