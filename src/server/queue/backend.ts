import { type BackendFactory, createPostgresBackend, type QueueOptions, runMigrations } from "bullmq";
import pg from "pg";
import { UserError } from "@/core/errors";
import type { Platform } from "../services";

export interface Backend {
  options: QueueOptions;
  /** BullMQ's types tie each class to one backend; both backends have the same interface. */
  factory: undefined;
  /** For a BullMQ Worker that never waits for a job, and so needs no connection of its own. */
  askingFactory: undefined;
  close(): Promise<void>;
}

export async function connectBackend({ config, connection, logger }: Platform): Promise<Backend> {
  const onError = (error: Error) => logger.warn({ err: error }, "The queue lost a connection");
  const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
  if (config.redisUrl) {
    const { Redis } = await import("ioredis");
    const redis = new Redis(config.redisUrl, { maxRetriesPerRequest: null, lazyConnect: true }).on("error", onError);
    await redis.connect().catch((cause) => {
      redis.disconnect();
      throw new UserError("bad_input", "Redis does not answer at RALPH_FLEET_REDIS_URL.", { cause });
    });
    return {
      options: { connection: redis, prefix: "ralph-fleet", defaultJobOptions },
      factory: undefined,
      askingFactory: undefined,
      close: async () => redis.disconnect(),
    };
  }
  // The queue holds nothing that the reconciler cannot put back, so it need not wait for the disk.
  const options = `${connection.options ?? ""} -c search_path=bullmq -c synchronous_commit=off`;
  const pool = new pg.Pool({ ...connection, options, max: 5 }).on("error", onError);
  pool.on("connect", (client) => client.on("error", onError));
  const client = await pool.connect();
  await runMigrations(client).finally(() => client.release());
  const askingFactory: BackendFactory = (name, queueOptions) => createPostgresBackend(name, queueOptions as never);
  return {
    options: { connection: pool as never, defaultJobOptions },
    factory: createPostgresBackend as never,
    askingFactory: askingFactory as never,
    close: () => pool.end(),
  };
}
