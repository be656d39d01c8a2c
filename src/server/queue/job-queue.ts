import { EventEmitter } from "node:events";
import { type BackendFactory, createPostgresBackend, Queue, type QueueOptions, runMigrations, Worker } from "bullmq";
import pg from "pg";
import { AGENTS } from "@/core/agents";
import { UserError } from "@/core/errors";
import type { Platform } from "../services";

/** The queue for jobs that need this agent, or with null for checks. */
export function queueName(agent: string | null): string {
  return agent === null ? "checks" : `agent-${agent}`;
}

export interface Ticket {
  jobId: string;
  runId: string;
}

interface Backend {
  options: QueueOptions;
  factory: BackendFactory | undefined;
  close(): Promise<void>;
}

async function connect({ config, connection, logger }: Platform): Promise<Backend> {
  const onError = (error: Error) => logger.warn({ err: error }, "The queue lost a connection");
  if (config.redisUrl) {
    const { Redis } = await import("ioredis");
    const redis = new Redis(config.redisUrl, { maxRetriesPerRequest: null, lazyConnect: true }).on("error", onError);
    await redis.connect().catch((cause) => {
      redis.disconnect();
      throw new UserError("bad_input", "Redis does not answer at RALPH_FLEET_REDIS_URL.", { cause });
    });
    return {
      options: { connection: redis, prefix: "ralph-fleet" },
      factory: undefined,
      close: async () => redis.disconnect(),
    };
  }
  // The queue holds nothing that the reconciler cannot put back, so it need not wait for the disk.
  const options = `${connection.options ?? ""} -c search_path=bullmq -c synchronous_commit=off`;
  // Each BullMQ Worker keeps a connection for good: one for each agent, for the checks and for the timers.
  const kept = AGENTS.length + 2;
  const pool = new pg.Pool({ ...connection, options, max: kept + 4 }).on("error", onError);
  pool.on("connect", (client) => client.on("error", onError));
  const client = await pool.connect();
  await runMigrations(client).finally(() => client.release());
  // BullMQ's types tie each class to one backend; both backends have the same interface.
  return { options: { connection: pool as never }, factory: createPostgresBackend as never, close: () => pool.end() };
}

/** BullMQ, on Postgres or Redis. It orders the work and keeps the timers; the truth about both is in the runs' rows. */
export class JobQueue extends EventEmitter<{ added: []; due: [runId: string] }> {
  readonly #queues = new Map<string, { queue: Queue<Ticket>; taker: Worker<Ticket>; adds: number; emptyAt: number }>();
  readonly #timers: Queue<{ runId: string }>;
  readonly #clock: Worker<{ runId: string }>;

  private constructor(
    private readonly backend: Backend,
    { logger }: Platform,
  ) {
    super();
    const { options, factory } = backend as { options: QueueOptions; factory: undefined };
    const shared = { ...options, defaultJobOptions: { removeOnComplete: true, removeOnFail: true } };
    const manual = { ...options, autorun: false, skipStalledCheck: true, skipLockRenewal: true, lockDuration: 600_000 };
    for (const name of [null, ...AGENTS.map((agent) => agent.name)].map(queueName)) {
      this.#queues.set(name, {
        queue: new Queue(name, shared, factory),
        taker: new Worker(name, null, manual, factory),
        adds: 0,
        emptyAt: 0,
      });
    }
    this.#timers = new Queue("timers", shared, factory);
    this.#clock = new Worker(
      "timers",
      async (job) => void this.emit("due", job.data.runId),
      { ...options, drainDelay: 60 },
      factory,
    );
    for (const part of this.#parts())
      (part as EventEmitter).on("error", (err) => logger.warn({ err }, "The queue failed"));
  }

  /** Starts empty: a job that was being handed out when the server died would otherwise be stuck. */
  static async open(platform: Platform): Promise<JobQueue> {
    const jobQueue = new JobQueue(await connect(platform), platform);
    await Promise.all([...jobQueue.#queues.values()].map(({ queue }) => queue.obliterate({ force: true })));
    return jobQueue;
  }

  /** A lower priority goes first. Adding a job that is there already changes nothing. */
  async add(name: string, ticket: Ticket, priority: number): Promise<void> {
    const entry = this.#entry(name);
    await entry.queue.add("job", ticket, { jobId: ticket.jobId, priority });
    entry.adds++;
    this.emit("added");
  }

  async reprioritise(name: string, jobId: string, priority: number): Promise<void> {
    await (await this.#entry(name).queue.getJob(jobId))?.changePriority({ priority });
  }

  /** The next job, or null. Every job is added through this object, so an empty queue is not asked again until then. */
  async take(name: string): Promise<(Ticket & { done(): Promise<unknown> }) | null> {
    const entry = this.#queues.get(name);
    if (!entry || entry.emptyAt === entry.adds) return null;
    const { adds } = entry;
    const job = await entry.taker.getNextJob("server", { block: false });
    if (job) return { ...job.data, done: () => job.moveToCompleted(null, "server", false) };
    entry.emptyAt = adds;
    return null;
  }

  async wake(runId: string, at: number): Promise<void> {
    await this.#timers.add("tick", { runId }, { jobId: `${runId}-${at}`, delay: Math.max(0, at - Date.now()) });
  }

  /** Throws unless the queue answers. */
  async ping(): Promise<void> {
    await this.#timers.count();
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#parts().map((part) => part.close(true)));
    await this.backend.close();
  }

  #entry(name: string) {
    const entry = this.#queues.get(name);
    if (!entry) throw new Error(`There is no queue ${name}`);
    return entry;
  }

  #parts() {
    return [this.#clock, this.#timers, ...[...this.#queues.values()].flatMap(({ queue, taker }) => [queue, taker])];
  }
}
