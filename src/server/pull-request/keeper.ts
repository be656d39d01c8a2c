import PQueue from "p-queue";
import { UserError } from "@/core/errors";
import { pollDelay, retryDelay } from "@/core/forge/polling";
import { LIVE_STATES } from "@/core/forge/pull-request";
import type { RunChange } from "@/protocol/realtime";
import { ForgeError } from "../forge/transport";
import type { Services } from "../services";

/** Landings and webhooks come in bursts, and one pass serves them all. */
const GATHER_MS = 300;
const WAKE_CHECK_MS = 2_000;
const MAX_WAIT_MS = 60 * 60_000;

interface Kept {
  projectId: string;
  /** What of the run the pull request shows, as last heard. */
  shown: string;
  failures: number;
  timer?: NodeJS.Timeout;
  dueAt: number;
}

/**
 * Times the passes over each pull request that is live: after a change of its run, on a webhook, and by polling.
 * It stores nothing, as a pass works out what is due. So after a restart each simply gets one.
 */
export class PullRequestKeeper {
  readonly #kept = new Map<string, Kept>();
  /** One pass at a time for each token, as GitHub asks. */
  readonly #lines = new Map<string, PQueue>();
  readonly #limitedUntil = new Map<string, number>();
  #isStopped = false;

  constructor(private readonly services: Services) {}

  async start(): Promise<void> {
    const { db, bus } = this.services;
    bus.on("run", (change) => this.#notice(change));
    bus.on("pullRequestDue", (projectId, runId) => this.#hurry(projectId, runId));
    const live = await db.pullRequest.findMany({
      where: { state: { in: [...LIVE_STATES] } },
      select: { runId: true, run: { select: { projectId: true } } },
    });
    for (const { runId, run } of live) this.#hurry(run.projectId, runId);
  }

  /** A pass that is under way is not waited for: the forge may be silent, and the next start makes up for it. */
  stop(): void {
    this.#isStopped = true;
    for (const { timer } of this.#kept.values()) clearTimeout(timer);
  }

  #notice({ run }: RunChange): void {
    const kept = this.#kept.get(run.id);
    if (!kept) return;
    const { done, failed, skipped } = run.storyCounts;
    const shown = [run.head, run.status, done, failed, skipped].join();
    if (shown === kept.shown) return;
    kept.shown = shown;
    // While the forge fails, the next try is timed already.
    if (kept.failures === 0) this.#schedule(run.id, kept, GATHER_MS);
  }

  #hurry(projectId: string, runId: string): void {
    const kept = this.#kept.get(runId) ?? { projectId, shown: "", failures: 0, dueAt: Number.POSITIVE_INFINITY };
    this.#kept.set(runId, kept);
    this.#schedule(runId, kept, GATHER_MS);
  }

  #schedule(runId: string, kept: Kept, delayMs: number): void {
    const dueAt = Math.max(Date.now() + delayMs, this.#limitedUntil.get(kept.projectId) ?? 0);
    if (this.#isStopped || dueAt >= kept.dueAt) return;
    clearTimeout(kept.timer);
    kept.dueAt = dueAt;
    const line = this.#lines.get(kept.projectId) ?? new PQueue({ concurrency: 1 });
    this.#lines.set(kept.projectId, line);
    kept.timer = setTimeout(() => void line.add(() => this.#pass(runId, kept)), dueAt - Date.now()).unref();
  }

  async #pass(runId: string, kept: Kept): Promise<void> {
    kept.dueAt = Number.POSITIVE_INFINITY;
    if (this.#isStopped) return;
    if ((this.#limitedUntil.get(kept.projectId) ?? 0) > Date.now()) return this.#schedule(runId, kept, 0);
    // A server that was started only to be read must not set agents to work.
    if (this.services.ownWorker.isAsleep()) return this.#schedule(runId, kept, WAKE_CHECK_MS);
    try {
      const outlook = await (await import("./sync")).syncPullRequest(this.services, runId);
      kept.failures = 0;
      if (!outlook) this.#kept.delete(runId);
      else if (!outlook.isDormant) this.#schedule(runId, kept, pollDelay(outlook, Date.now()));
    } catch (error) {
      if (this.#isStopped) return;
      if (!(error instanceof UserError))
        this.services.logger.error({ err: error, runId }, "A pull request was not updated");
      if (error instanceof ForgeError && error.retryAfterMs !== null) {
        this.#limitedUntil.set(kept.projectId, Date.now() + Math.min(error.retryAfterMs, MAX_WAIT_MS));
      }
      this.#schedule(runId, kept, retryDelay(++kept.failures));
    }
  }
}
