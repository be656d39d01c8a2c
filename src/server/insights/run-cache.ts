import PQueue from "p-queue";
import type { Bus } from "../realtime/bus";

/** So that a first load leaves the event loop and the pool to others in between. */
const BATCH = 200;

interface Source<Value> {
  /** The runs that have something to show from this time on. */
  list(since: Date): Promise<string[]>;
  load(runIds: string[]): Promise<Value[]>;
}

/**
 * Something about each run, for figures that Postgres would have to add up from all of history each time. It holds
 * nothing until it is asked, and then only as far back as it was asked. A run that changes is read again when next needed.
 */
export class RunCache<Value extends { runId: string; projectId: string }> {
  readonly #values = new Map<string, Value>();
  readonly #stale = new Set<string>();
  readonly #turns = new PQueue({ concurrency: 1 });
  #since = Number.POSITIVE_INFINITY;
  #isInUse = false;

  constructor(
    bus: Bus,
    private readonly source: Source<Value>,
  ) {
    bus.on("run", ({ run }) => this.#isInUse && this.#stale.add(run.id));
  }

  /** May give earlier runs as well. */
  read(since: number): Promise<Value[]> {
    this.#isInUse = true;
    return this.#turns.add(async () => {
      if (since < this.#since) {
        for (const id of await this.source.list(new Date(since))) if (!this.#values.has(id)) this.#stale.add(id);
        this.#since = since;
      }
      const stale = [...this.#stale];
      while (stale.length > 0) await this.#refresh(stale.splice(-BATCH));
      return [...this.#values.values()];
    });
  }

  /** For a project that has been deleted. */
  forget(projectId: string): Promise<void> {
    return this.#turns.add(async () => {
      for (const [id, value] of this.#values) if (value.projectId === projectId) this.#values.delete(id);
    });
  }

  async #refresh(runIds: string[]): Promise<void> {
    // Before the reading, so that a change which comes meanwhile counts as new.
    for (const id of runIds) this.#stale.delete(id);
    try {
      for (const value of await this.source.load(runIds)) this.#values.set(value.runId, value);
    } catch (error) {
      for (const id of runIds) this.#stale.add(id);
      throw error;
    }
  }
}
