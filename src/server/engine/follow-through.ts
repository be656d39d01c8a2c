import type { Logger } from "pino";
import { wakeAt } from "@/core/engine/limits";
import { queuedJobs } from "@/core/engine/queue-order";
import { hasEnded, isAtRest } from "@/core/statuses";
import { KeyedLock } from "../keyed-lock";
import type { JobQueue } from "../queue/job-queue";
import { laneName } from "../queue/lane";
import type { Workers } from "../worker/workers";
import type { Session } from "./session";

/** What the queue has been told about a run. */
interface Told {
  jobs: Map<string, { lane: string; priority: number }>;
  wakeAt: number | null;
}

/** Brings the queue, the workers and the branch ref in line with a stored run. All of it can be done again. */
export class FollowThrough {
  readonly #told = new Map<string, Told>();
  readonly #order = new KeyedLock();

  constructor(
    private readonly logger: Logger,
    private readonly queue: JobQueue,
    private readonly workers: Workers,
  ) {}

  /** The next `act` assumes nothing. */
  forget(runId: string): void {
    this.#told.delete(runId);
  }

  act(session: Session): void {
    const { state, loaded, hub, effects } = session;
    const told = this.#told.get(state.id);
    const complain = (err: unknown) =>
      this.logger.warn({ err, runId: state.id }, "A change is stored, but not acted on yet");
    const now = this.#tellQueue(session, told, complain);
    if (isAtRest(state.status)) this.#told.delete(state.id);
    else this.#told.set(state.id, now);

    for (const effect of effects) if (effect.type === "cancel") this.workers.cancel(effect.jobId);
    const wasEnded = hasEnded(loaded.state.status);
    // A later run may have the branch of one that has ended.
    if (state.head !== loaded.state.head || (!told && !wasEnded)) {
      try {
        hub.setRef(`refs/heads/${loaded.row.branch}`, state.head);
      } catch (error) {
        complain(error);
      }
    }
    if (session.writes.iteration) hub.repackIfDue().catch(complain);
  }

  #tellQueue({ state, loaded }: Session, told: Told | undefined, complain: (error: unknown) => void): Told {
    const projectId = this.workers.queueProjectOf(loaded.row.projectId);
    const jobs: Told["jobs"] = new Map();
    // Not awaited: a queue that is down must not hold up a control.
    const tell = (task: () => Promise<void>) => void this.#order.run(state.id, task).catch(complain);
    for (const { id, priority, ...job } of queuedJobs(state)) {
      const needs = { ...job.needs, projectId };
      const lane = laneName(needs);
      const known = told?.jobs.get(id);
      // A ticket that is left behind in another lane does no harm, as the claim checks the needs again.
      if (known?.lane !== lane) tell(() => this.queue.add(needs, { jobId: id, runId: state.id }, priority));
      else if (known.priority !== priority) tell(() => this.queue.reprioritise(needs, id, priority));
      jobs.set(id, { lane, priority });
    }
    // A deadline moves with every pause in the work. One early tick is cheaper than a timer for each move.
    const wanted = wakeAt(state);
    const pending = told?.wakeAt && told.wakeAt > Date.now() ? told.wakeAt : null;
    const needsTimer = wanted !== null && (pending === null || wanted < pending);
    if (needsTimer) this.queue.wake(state.id, wanted).catch(complain);
    return { jobs, wakeAt: needsTimer ? wanted : pending };
  }
}
