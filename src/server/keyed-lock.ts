import PQueue from "p-queue";

/** Runs tasks with the same key one after another: the urgent ones first, otherwise in the order in which they came. */
export class KeyedLock {
  readonly #queues = new Map<string, PQueue>();

  run<Result>(key: string, task: () => Promise<Result>, { urgent = false } = {}): Promise<Result> {
    const queue = this.#queues.get(key) ?? new PQueue({ concurrency: 1 }).on("idle", () => this.#queues.delete(key));
    this.#queues.set(key, queue);
    return queue.add(task, { priority: Number(urgent) });
  }

  async drain(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue.onIdle()));
  }
}
