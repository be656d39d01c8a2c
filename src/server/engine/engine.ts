import type { RunEvent } from "@/core/engine/events";
import { nextBuild } from "@/core/engine/merge-queue";
import { UserError } from "@/core/errors";
import { isAtRest, RUN_STATUSES } from "@/core/statuses";
import type { RunSummary } from "@/protocol/views";
import { type Actor, SYSTEM } from "../auth/actor";
import type { Hubs } from "../hub/hubs";
import { KeyedLock } from "../keyed-lock";
import type { Accounting } from "../money/accounting";
import { RunAccounts } from "../money/run-accounts";
import type { JobQueue } from "../queue/job-queue";
import { toRunSummary, viewQueue, viewStory } from "../run/views";
import type { Platform } from "../services";
import type { Workers } from "../worker/workers";
import { Publisher } from "../workflow/publish";
import { buildCandidate } from "./candidate";
import { FollowThrough } from "./follow-through";
import { type LoadedRun, loadRun } from "./load";
import { Session } from "./session";
import { hasChanged, StaleRunError, storeSession } from "./store";

const MOVING_STATUSES = RUN_STATUSES.filter((status) => !isAtRest(status));

/** The one module that changes runs: one change at a time for each, decided in core, stored, and then acted on. */
export class Engine {
  readonly #lock = new KeyedLock();
  /** Saves reading a run's stories for each event. Every write checks the version, so Postgres stays the truth. */
  readonly #moving = new Map<string, LoadedRun>();
  readonly #followThrough: FollowThrough;
  readonly #publisher: Publisher;

  constructor(
    private readonly platform: Platform,
    private readonly hubs: Hubs,
    queue: JobQueue,
    private readonly workers: Workers,
    private readonly accounting: Accounting,
  ) {
    this.#followThrough = new FollowThrough(platform.logger, queue, workers);
    this.#publisher = new Publisher(platform, (runId, event) => this.apply(runId, SYSTEM, event));
    // A project's variables are part of what is kept.
    platform.bus.on("changed", (topic) => {
      if (topic !== "projects" && topic !== "settings") return;
      for (const runId of this.#moving.keys()) void this.#lock.run(runId, async () => this.#moving.delete(runId));
    });
  }

  /** `prepare` applies events to the session, and may be called twice. If it throws, nothing has changed. */
  change<Result>(
    runId: string,
    actor: Actor,
    prepare: (session: Session) => Promise<Result> | Result,
    { urgent = false } = {},
  ) {
    const attempt = () => this.#attempt(runId, actor, prepare);
    const retryIfStale = (error: unknown) => {
      // A write whose answer was lost may have been stored all the same.
      if (!(error instanceof UserError)) this.#moving.delete(runId);
      if (!(error instanceof StaleRunError)) throw error;
      return attempt();
    };
    return this.#lock.run(runId, () => attempt().catch(retryIfStale), { urgent });
  }

  async apply(runId: string, actor: Actor, event: RunEvent): Promise<RunSummary> {
    return (await this.change(runId, actor, (session) => session.apply(event))).run;
  }

  async movingRunIds(): Promise<string[]> {
    const runs = await this.platform.db.run.findMany({
      where: { status: { in: MOVING_STATUSES } },
      select: { id: true },
    });
    return runs.map(({ id }) => id);
  }

  async hasActiveRuns(): Promise<boolean> {
    return (await this.movingRunIds()).length > 0;
  }

  /** Lets a run notice the time and the workers, and puts back whatever the queue or the hub's refs have lost. */
  async reconcile(runId: string): Promise<void> {
    await this.change(runId, SYSTEM, (session) => {
      this.#followThrough.forget(runId);
      session.apply({ type: "tick" });
    });
  }

  drain(): Promise<void> {
    return this.#lock.drain();
  }

  async #attempt<Result>(runId: string, actor: Actor, prepare: (session: Session) => Promise<Result> | Result) {
    let loaded = this.#moving.get(runId) ?? (await loadRun(this.platform, runId));
    const hub = await this.hubs.open(loaded.row.projectId);
    const session = new Session(
      loaded,
      hub,
      this.platform.vault,
      actor,
      (needs) => this.workers.qualify({ ...needs, projectId: loaded.row.projectId }).lack,
      new RunAccounts(this.accounting, this.workers),
    );
    try {
      const result = await prepare(session);
      loaded = await this.#carryOut(session);
      return { result, run: toRunSummary(loaded.row) };
    } finally {
      for (const id of this.accounting.budgets.settle(loaded.row.projectId, session.loaded.state, loaded.state)) {
        this.apply(id, SYSTEM, { type: "tick" }).catch((err) =>
          this.platform.logger.warn({ err }, "A run was not woken"),
        );
      }
    }
  }

  async #carryOut(session: Session): Promise<LoadedRun> {
    let { loaded } = session;
    const runId = loaded.row.id;
    // Candidates are built before the transaction, so the head never names an object that the hub lacks.
    for (let build = nextBuild(session.state); build; build = nextBuild(session.state)) {
      session.apply(await buildCandidate(session, build.story, build.parent));
    }
    const stories = session.changedStories();
    if (hasChanged(session, stories.length)) {
      const settingsChanged = session.state.settings !== loaded.state.settings;
      const stored = await storeSession(this.platform, session);
      loaded = stored.loaded;
      this.#followThrough.act(session);
      const change = { run: toRunSummary(loaded.row), stories: stories.map(viewStory), queue: viewQueue(loaded.state) };
      this.platform.bus.emit("stored", { before: session.loaded.state, after: loaded.state, effects: session.effects });
      this.platform.bus.emit("run", { ...change, activity: stored.activity, settingsChanged });
    } else {
      this.#followThrough.act(session);
    }
    this.#publisher.act(session);
    if (isAtRest(loaded.state.status)) this.#moving.delete(runId);
    else this.#moving.set(runId, loaded);
    return loaded;
  }
}
