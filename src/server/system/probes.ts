import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/core/errors";
import type { Platform } from "../services";

const PATIENCE_MS = 5_000;

export type Probe = { version: string; problem: null } | { version: null; problem: string };

/** Never rejects, and never waits long. `ask` may answer with a version. */
export async function probe(ask: () => Promise<unknown>): Promise<Probe> {
  const silence = sleep(PATIENCE_MS, undefined, { ref: false }).then(() => {
    throw new Error(`No answer within ${PATIENCE_MS / 1000} seconds`);
  });
  try {
    return { version: String((await Promise.race([ask(), silence])) ?? "unknown"), problem: null };
  } catch (error) {
    // Node's error for a name with several addresses has no message of its own.
    return { version: null, problem: messageOf(error instanceof AggregateError ? error.errors[0] : error) };
  }
}

export function probeDatabase({ pool }: Pick<Platform, "pool">): Promise<Probe> {
  return probe(
    async () => (await pool.query<{ server_version: string }>("SHOW server_version")).rows[0]?.server_version,
  );
}

export async function probeQueue(platform: Pick<Platform, "pool" | "config">): Promise<Probe> {
  const { redisUrl } = platform.config;
  if (!redisUrl) return probeDatabase(platform);
  const { Redis } = await import("ioredis");
  const redis = new Redis(redisUrl, { retryStrategy: () => null });
  // This error says why; that of the command says only that the connection is closed.
  const failure = new Promise<never>((_, reject) => redis.on("error", reject));
  const result = await probe(
    async () => /redis_version:(\S+)/.exec(await Promise.race([failure, redis.info("server")]))?.[1],
  );
  redis.disconnect();
  return result;
}
