import { type BackendFactory, createPostgresBackend, type QueueOptions, runMigrations } from "bullmq";
import pg from "pg";
import { UserError } from "@/core/errors";
import type { Platform } from "../services";

/** While its store is away, each part of the queue fails several times a second. */
const QUIET_MS = 10_000;

export interface Backend {
  options: QueueOptions;
  /** BullMQ's types tie each class to one backend; both backends have the same interface. */
  factory: undefined;
  /** For a BullMQ Worker that never waits for a job, and so needs no connection of its own. */
  askingFactory: undefined;
  complain(error: Error): void;
  close(): Promise<void>;
}

export async function connectBackend({ config, connection, logger }: Platform): Promise<Backend> {
  let quietUntil = 0;
  function complain(err: Error): void {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + QUIET_MS;
    logger.warn({ err }, "The queue failed");
  }
  const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
  if (config.redisUrl) {
    const { Redis } = await import("ioredis");
    const redis = new Redis(config.redisUrl, { maxRetriesPerRequest: null, lazyConnect: true }).on("error", complain);
    await redis.connect().catch((cause) => {
      redis.disconnect();
      throw new UserError("bad_input", "Redis does not answer at RALPH_FLEET_REDIS_URL.", { cause });
    });
    return {
      options: { connection: redis, prefix: "ralph-fleet", defaultJobOptions },
      factory: undefined,
      askingFactory: undefined,
      complain,
      close: async () => redis.disconnect(),
    };
  }
  // The queue holds nothing that the reconciler cannot put back, so it need not wait for the disk.
  const options = `${connection.options ?? ""} -c search_path=bullmq -c synchronous_commit=off`;
  // Idle connections outlast the pause between two looks for stalled jobs, or each look would start new ones.
  const pool = new pg.Pool({ ...connection, options, max: 5, idleTimeoutMillis: 60_000 }).on("error", complain);
  pool.on("connect", (client) => client.on("error", complain));
  const client = await pool.connect();
  await runMigrations(client).finally(() => client.release());
  const askingFactory: BackendFactory = (name, queueOptions) => createPostgresBackend(name, queueOptions as never);
  return {
    options: { connection: pool as never, defaultJobOptions },
    factory: createPostgresBackend as never,
    askingFactory: askingFactory as never,
    complain,
    close: () => pool.end(),
  };
}
