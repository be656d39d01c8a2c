import type { Bookkeeping, RunState } from "@/core/engine/state";
import { Ledger, monthStart } from "@/core/money/ledger";
import { ENDED_STATUSES } from "@/core/statuses";
import type { Database } from "../database/client";
import { fromJson } from "../engine/rows";

/** Each project's ledger for the month. Read once at the start; after that the engine keeps it, with no query. */
export class Budgets {
  readonly #ledgers = new Map<string, Ledger>();
  /** By project, the runs that wait for money which another run has set aside. */
  readonly #waiting = new Map<string, Set<string>>();

  static async load(db: Database): Promise<Budgets> {
    const budgets = new Budgets();
    const now = Date.now();
    const [projects, runs] = await Promise.all([
      db.$queryRaw<{ id: string; limitUsd: number | null; spentUsd: number }[]>`
        SELECT p.id, p."monthlyBudgetUsd" AS "limitUsd", coalesce(spent.usd, 0) AS "spentUsd"
        FROM "Project" p LEFT JOIN (
          SELECT r."projectId", sum(i."costUsd") AS usd
          FROM "Job" j JOIN "Iteration" i ON i."jobId" = j.id JOIN "Run" r ON r.id = j."runId"
          WHERE j."endedAt" >= ${new Date(monthStart(now))} GROUP BY r."projectId"
        ) spent ON spent."projectId" = p.id`,
      db.run.findMany({
        where: { status: { notIn: [...ENDED_STATUSES] } },
        select: { id: true, projectId: true, engine: true },
      }),
    ]);
    for (const { id, limitUsd, spentUsd } of projects) budgets.#ledgers.set(id, new Ledger(limitUsd, spentUsd, now));
    for (const { id, projectId, engine } of runs) {
      const books = { id, costUsd: null, jobs: fromJson<Bookkeeping>(engine).jobs };
      budgets.of(projectId).settle(books, books, now);
    }
    return budgets;
  }

  of(projectId: string): Ledger {
    const ledger = this.#ledgers.get(projectId) ?? new Ledger(null, 0, Date.now());
    this.#ledgers.set(projectId, ledger);
    return ledger;
  }

  /** Books a run's change once it is stored, or has failed. Gives the other runs that may now go on. */
  settle(projectId: string, before: RunState, stored: RunState): string[] {
    const cameFree = this.of(projectId).settle(before, stored, Date.now());
    const waiting = this.#waiting.get(projectId) ?? new Set();
    waiting.delete(stored.id);
    const others = cameFree ? [...waiting] : [];
    if (stored.heldBack?.reason.code === "budget_reserved") this.#waiting.set(projectId, waiting.add(stored.id));
    return others;
  }
}
