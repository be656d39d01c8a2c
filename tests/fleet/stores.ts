import { pino } from "pino";
import { shortPathTo } from "@/node/short-path";
import { startEmbeddedPostgres } from "@/server/database/embedded-postgres";
import { startProgram, temporaryFolder, waitFor } from "../support";

export async function startRedis(port: number) {
  const redis = startProgram("redis-server", ["--bind", "127.0.0.1", "--port", String(port), "--save", ""], {
    cwd: temporaryFolder(),
  });
  await waitFor(() => redis.seen.stdout.includes("Ready to accept"));
  return {
    url: `redis://127.0.0.1:${port}`,
    stop: async (signal: NodeJS.Signals = "SIGTERM") => void (redis.child.kill(signal) && (await redis.finished)),
  };
}

/** Apart from any server, and started again whenever it ends. */
export async function startPostgres(home = temporaryFolder("database")) {
  const logger = pino({ level: "silent" });
  const { connection, stop } = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger });
  const url = `postgresql://${connection.user}@/${connection.database}?host=${encodeURIComponent(connection.host)}`;
  return { url, stop };
}
