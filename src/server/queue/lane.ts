import { createHash } from "node:crypto";
import { Queue, Worker } from "bullmq";
import type { ProjectNeeds } from "@/core/fleet/needs";
import type { Backend } from "./backend";

export interface Ticket {
  jobId: string;
  runId: string;
}

export interface TakenTicket extends Ticket {
  done(): Promise<unknown>;
}

export function laneName({ agent, labels, sandbox, workerId, projectId }: ProjectNeeds): string {
  const rest = JSON.stringify([labels.toSorted(), sandbox, workerId, projectId]);
  return `${agent ?? "checks"}-${createHash("sha1").update(rest).digest("hex").slice(0, 16)}`;
}

/** The BullMQ queue of the jobs that have these needs. */
export class Lane {
  readonly #queue: Queue<Ticket>;
  readonly #taker: Worker<Ticket>;
  readonly #ready: Promise<void>;
  #adds = 0;
  #emptyAt = 0;
  lastServedAt = 0;

  /** A job that was taken but never marked done, as when the database died between the two, returns after `stallMs`. */
  constructor(
    readonly needs: ProjectNeeds,
    { options, factory, askingFactory, complain }: Backend,
    stallMs: number,
  ) {
    const name = laneName(needs);
    const stalls = { lockDuration: stallMs, stalledInterval: stallMs, maxStalledCount: 1_000_000 };
    const manual = { ...options, ...stalls, autorun: false, skipLockRenewal: true };
    this.#queue = new Queue<Ticket>(name, options, factory).on("error", complain);
    this.#taker = new Worker<Ticket>(name, null, manual, askingFactory).on("error", complain);
    // What an earlier server left is added again from the runs, if it is still wanted.
    this.#ready = this.#queue.obliterate({ force: true });
    this.#ready.then(() => this.#taker.startStalledCheckTimer()).catch(complain);
  }

  /** Rejects if it could not be opened. BullMQ does not try again, so such a lane is of no further use. */
  ready(): Promise<void> {
    return this.#ready;
  }

  /** Every job is added through this object, so a queue that was found empty is not asked again until then. */
  get mayHaveJobs(): boolean {
    return this.#emptyAt !== this.#adds;
  }

  async add(ticket: Ticket, priority: number): Promise<void> {
    await this.#ready;
    await this.#queue.add("job", ticket, { jobId: ticket.jobId, priority });
    this.#adds++;
  }

  async reprioritise(jobId: string, priority: number): Promise<void> {
    await (await this.#queue.getJob(jobId))?.changePriority({ priority });
  }

  async take(): Promise<TakenTicket | null> {
    const adds = this.#adds;
    const job = await this.#taker.getNextJob("server", { block: false });
    if (!job) {
      this.#emptyAt = adds;
      return null;
    }
    this.lastServedAt = performance.now();
    return { ...job.data, done: () => job.moveToCompleted(null, "server", false) };
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#queue.close(), this.#taker.close(true)]);
  }
}
