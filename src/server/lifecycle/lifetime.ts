import type { Logger } from "pino";

/** For each part; longer than any of them allows itself. */
const PATIENCE_MS = 40_000;

/** The parts that have been started, and the wish to stop them. */
export class Lifetime {
  readonly #stops: Array<() => unknown> = [];
  readonly #ending = new AbortController();
  readonly ended = new Promise<void>((resolve) => this.#ending.signal.addEventListener("abort", () => resolve()));

  get isEnding(): boolean {
    return this.#ending.signal.aborted;
  }

  end(): void {
    this.#ending.abort();
  }

  /** Parts stop in the reverse of the order in which they were added. */
  add(stop: () => unknown): void {
    this.#stops.unshift(stop);
  }

  /** A part that fails or hangs does not keep the others running. */
  async stopAll(logger: Logger): Promise<void> {
    this.end();
    for (const stop of this.#stops.splice(0)) {
      await new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("It took too long")), PATIENCE_MS).unref();
        Promise.resolve().then(stop).then(resolve, reject);
      }).catch((error) => logger.error({ err: error }, "A part of the server did not stop cleanly"));
    }
  }
}
