import { pino } from "pino";
import { onTestFinished } from "vitest";
import { shortPathTo } from "@/node/short-path";
import { startEmbeddedPostgres } from "@/server/database/embedded-postgres";
import { startProgram } from "./programs";
import { temporaryFolder } from "./temporary";
import { waitFor } from "./wait-for";

export async function startRedis(port: number) {
  const redis = startProgram("redis-server", ["--bind", "127.0.0.1", "--port", String(port), "--save", ""], {
    cwd: temporaryFolder(),
  });
  const stop = async () => void (redis.child.kill() && (await redis.finished));
  onTestFinished(stop);
  await waitFor(() => redis.seen.stdout.includes("Ready to accept"));
  return stop;
}

export async function startOwnPostgres(): Promise<string> {
  const home = temporaryFolder("database");
  const logger = pino({ level: "silent" });
  const { connection, stop } = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger });
  onTestFinished(stop);
  return `postgresql://${connection.user}@/${connection.database}?host=${encodeURIComponent(connection.host)}`;
}
