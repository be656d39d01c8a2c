import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { spawnGit } from "./git";

const IDLE_MS = 60_000;

/**
 * git commands that do nothing until they get input, started ahead of time.
 * Forking a process of the server's size is the slowest step between two iterations.
 */
export class SpareProcesses {
  readonly #spares = new Map<string[], ChildProcessWithoutNullStreams>();
  #idle: NodeJS.Timeout | undefined;

  constructor(private readonly gitDir: string) {}

  /** A command is known by the identity of its `args`. */
  prepare(args: string[]): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
    if (this.#spares.has(args)) return;
    const child = spawnGit(this.gitDir, args);
    const forget = () => this.#spares.get(args) === child && this.#spares.delete(args);
    this.#spares.set(args, child.on("error", forget).on("exit", forget));
  }

  take(args: string[]): ChildProcessWithoutNullStreams {
    const spare = this.#spares.get(args);
    this.#spares.delete(args);
    return spare ?? spawnGit(this.gitDir, args);
  }

  close(): void {
    for (const child of this.#spares.values()) child.kill();
    this.#spares.clear();
  }
}
