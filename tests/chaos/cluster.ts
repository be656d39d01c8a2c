import { Redis } from "ioredis";
import { readOwnerToken } from "@/node/home";
import { binPath } from "@/node/package";
import { addMachine, mountDisk } from "../fleet/machines";
import { startPostgres, startRedis } from "../fleet/stores";
import { connectTo, startProgram, waitFor } from "../support";

export const LEASE_MS = 3_000;
export const WORKERS = 3;
const PORT = 4747;
const REDIS_PORT = 6379;

/** A process that ends only when the test says so. Any other end goes into `problems`. */
function keep(name: string, start: () => ReturnType<typeof startProgram>, problems: string[]) {
  let current: ReturnType<typeof startProgram>;
  let isMeantToEnd = false;
  const started = [];
  const kept = {
    start() {
      isMeantToEnd = false;
      current = start();
      started.push(current);
      current.child.on("exit", (code) => {
        if (!isMeantToEnd) problems.push(`${name} ended by itself with ${code}:\n${current.seen.stderr.slice(-3_000)}`);
      });
    },
    signal: (signal: NodeJS.Signals) => current.child.kill(signal),
    async end(signal: NodeJS.Signals) {
      isMeantToEnd = true;
      if (current.child.kill(signal)) await new Promise((resolve) => current.child.once("exit", resolve));
    },
    printed: (text: string) =>
      waitFor(() => problems.length || (current.seen.stdout + current.seen.stderr).includes(text)),
    output: () => started.map(({ seen }) => seen.stdout + seen.stderr).join(`--- ${name} started again\n`),
  };
  kept.start();
  return kept;
}

/** A server, Postgres, Redis and three workers, each with a small disk of its own. Without Redis the queue is in Postgres. */
export async function startCluster(hasRedis: boolean) {
  const problems: string[] = [];
  const disks = { server: mountDisk("server", 128), postgres: mountDisk("postgres", 384) };
  const postgres = await startPostgres(disks.postgres);
  let redis = hasRedis ? await startRedis(REDIS_PORT) : null;
  const env = {
    RALPH_FLEET_HOME: disks.server,
    RALPH_FLEET_DATABASE_URL: postgres.url,
    RALPH_FLEET_REDIS_URL: redis?.url,
    RALPH_FLEET_LEASE_MS: String(LEASE_MS),
  };
  const serve = [binPath, "serve", "--host", "0.0.0.0", "--port", String(PORT), "--slots", "0"];
  const server = keep("The server", () => startProgram(process.execPath, serve, { env }), problems);
  await server.printed("is running at");
  const [url, token] = [`http://127.0.0.1:${PORT}`, readOwnerToken(disks.server)];
  const api = connectTo(url, { authorization: `Bearer ${token}` });

  const { secret } = await api.workerToken.create.mutate({ name: "chaos" });
  const workers = [];
  for (let number = 1; number <= WORKERS; number++) {
    const disk = mountDisk("worker", 64);
    const machine = await addMachine(number, Object.values(disks));
    const start = () => machine.startWorker(PORT, secret, disk, 2, { RALPH_FLEET_MIN_FREE_MB: "8" });
    workers.push({ disk, machine, process: keep(`Worker ${number}`, start, problems) });
  }

  return {
    ...{ url, token, api, home: disks.server, disks, server, workers, problems },
    killRedis: () => redis.stop("SIGKILL"),
    async startRedis() {
      redis = await startRedis(REDIS_PORT);
    },
    async wipeRedis() {
      const client = new Redis(redis.url);
      await client.flushall().finally(() => client.disconnect());
    },
    async stop() {
      await Promise.all(workers.map(({ process }) => process.end("SIGINT")));
      await Promise.all([server.end("SIGTERM"), ...workers.map(({ machine }) => machine.remove())]);
      await Promise.all([postgres.stop(), redis?.stop()]);
    },
  };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
