import { EventEmitter } from "node:events";
import { Queue, Worker } from "bullmq";
import type { ProjectNeeds } from "@/core/fleet/needs";
import type { Platform } from "../services";
import { type Backend, connectBackend } from "./backend";
import { Lane, laneName, type Ticket } from "./lane";

const STALLS_PER_LEASE = 4;

/** BullMQ, on Postgres or Redis. It orders the work and keeps the timers; the truth about both is in the runs' rows. */
export class JobQueue extends EventEmitter<{ added: []; due: [runId: string] }> {
  readonly #lanes = new Map<string, Lane>();
  readonly #timers: Queue<{ runId: string }>;
  readonly #served: { queue: { close(): Promise<void> }; worker: { close(force: boolean): Promise<void> } }[] = [];

  private constructor(
    private readonly backend: Backend,
    private readonly platform: Platform,
  ) {
    super();
    this.#timers = this.serve("timers", async ({ runId }: { runId: string }) => void this.emit("due", runId));
  }

  /** A queue whose jobs the server does itself. */
  serve<Data>(name: string, perform: (data: Data) => Promise<void>, concurrency = 1): Queue<Data> {
    const { options, factory, complain } = this.backend;
    const queue = new Queue<Data>(name, options, factory).on("error", complain);
    const worker = new Worker<Data>(
      name,
      (job) => perform(job.data),
      { ...options, concurrency, drainDelay: 60 },
      factory,
    );
    this.#served.push({ queue, worker: worker.on("error", complain) });
    return queue;
  }

  static async open(platform: Platform): Promise<JobQueue> {
    const jobQueue = new JobQueue(await connectBackend(platform), platform);
    await jobQueue.ping();
    return jobQueue;
  }

  /** Opens the lane, so that its first job does not wait for that. */
  prepare(needs: ProjectNeeds): void {
    this.#lane(needs);
  }

  /** A lower priority goes first. Adding a job that is there already changes nothing. */
  async add(needs: ProjectNeeds, ticket: Ticket, priority: number): Promise<void> {
    await this.#lane(needs).add(ticket, priority);
    this.emit("added");
  }

  reprioritise(needs: ProjectNeeds, jobId: string, priority: number): Promise<void> {
    return this.#lane(needs).reprioritise(jobId, priority);
  }

  /** In the order in which to serve them: checks first, since they land work, and otherwise by turns. */
  lanesWithJobs(): Lane[] {
    const rank = ({ needs }: Lane) => Number(needs.agent !== null);
    return [...this.#lanes.values()]
      .filter((lane) => lane.mayHaveJobs)
      .sort((a, b) => rank(a) - rank(b) || a.lastServedAt - b.lastServedAt);
  }

  async wake(runId: string, at: number): Promise<void> {
    await this.#timers.add("tick", { runId }, { jobId: `${runId}-${at}`, delay: Math.max(0, at - Date.now()) });
  }

  /** Throws unless the queue answers. */
  async ping(): Promise<void> {
    await this.#timers.count();
  }

  async close(): Promise<void> {
    const lanes = [...this.#lanes.values()];
    await Promise.allSettled([
      ...this.#served.flatMap(({ queue, worker }) => [worker.close(true), queue.close()]),
      ...lanes.map((lane) => lane.close()),
    ]);
    await this.backend.close();
  }

  #lane(needs: ProjectNeeds): Lane {
    const name = laneName(needs);
    const known = this.#lanes.get(name);
    if (known) return known;
    const stallMs = Math.ceil(this.platform.config.leaseMs / STALLS_PER_LEASE);
    const lane = new Lane(needs, this.backend, stallMs);
    this.#lanes.set(name, lane);
    lane.ready().catch(() => {
      this.#lanes.delete(name);
      return lane.close();
    });
    return lane;
  }
}
