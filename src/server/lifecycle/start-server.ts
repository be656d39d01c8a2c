import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "@/core/errors";
import { writePrivateFile } from "@/node/files";
import { homePaths, type ServerFile } from "@/node/home";
import { packageRoot } from "@/node/package";
import { createAuthenticator } from "../auth/authenticator";
import { loadSecrets, randomToken } from "../auth/secrets";
import { createVault } from "../auth/vault";
import { refuseUnfinishedRestore } from "../backup/unfinished-restore";
import type { Config } from "../config";
import type { Environment } from "../environment";
import { LOOPBACK_RANGES } from "../http/client-address";
import { createRequestHandler } from "../http/handler";
import { DEFAULT_PORT, type Listener, listen } from "../http/listen";
import { attachSockets } from "../http/sockets";
import type { OwnWorker, Services } from "../services";
import { startServices } from "../start-services";
import { probe, probeDatabase } from "../system/probes";
import { provideJoinFile } from "../worker-token/join-file";
import { connectDatabase } from "./connect-database";
import { startEmbeddedWorker } from "./embedded-worker";
import type { Lifetime } from "./lifetime";
import type { Output } from "./output";
import { startPlatform } from "./start-platform";
import { trackUsage, type Usage } from "./usage";

const WORKER_PATIENCE_MS = 30_000;

export interface ServeOptions {
  port?: number;
  host?: string;
  /** Of the embedded worker. With 0 there is none. */
  slots?: number;
  /** Started by a command: takes any port if the default is taken, logs to a file, has its worker asleep, and leaves when unused. */
  background?: boolean;
}

export interface Surroundings extends Output {
  home: string;
  shortHome: string;
  environment: Environment;
  lifetime: Lifetime;
}

async function takePort({ port, host, background }: ServeOptions): Promise<Listener> {
  try {
    return await listen(port ?? DEFAULT_PORT, host);
  } catch (error) {
    const isTaken = error instanceof UserError && error.code === "conflict";
    if (isTaken && background && port === undefined) return listen(0, host);
    throw error;
  }
}

/** Starts each part after those it needs, and adds it to the lifetime, which stops them the other way round. */
export async function startServer(
  options: ServeOptions,
  surroundings: Surroundings,
): Promise<{ services: Services; usage: Usage }> {
  const { home, environment, logger, say, lifetime } = surroundings;
  refuseUnfinishedRestore(home);
  const secrets = loadSecrets(home);
  const { server, url } = await takePort(options);
  const { serverFile } = homePaths(home);
  writePrivateFile(serverFile, JSON.stringify({ pid: process.pid, url } satisfies ServerFile));
  lifetime.add(() => rmSync(serverFile, { force: true }));

  const config: Config = {
    home,
    packageRoot,
    publicUrl: environment.RALPH_FLEET_PUBLIC_URL ?? url,
    // Without a public address there is no proxy, and the header is the client's own word.
    trustedProxies:
      environment.RALPH_FLEET_TRUSTED_PROXIES ?? (environment.RALPH_FLEET_PUBLIC_URL ? LOOPBACK_RANGES : []),
    databaseUrl: environment.RALPH_FLEET_DATABASE_URL ?? null,
    redisUrl: environment.RALPH_FLEET_REDIS_URL ?? null,
    releasesUrl: environment.RALPH_FLEET_RELEASES_URL ?? null,
    leaseMs: environment.RALPH_FLEET_LEASE_MS,
    setupToken: randomToken(),
  };
  const connection = await connectDatabase(surroundings);
  const hasWorker = options.slots !== 0;
  let waking: Promise<void> | undefined;
  const ownWorker: OwnWorker = {
    isAsleep: () => hasWorker && !waking,
    async wake() {
      if (!hasWorker || lifetime.isEnding) return;
      // Only those who waited hear of a failure: the worker is supervised, and may yet come.
      waking ??= startWorker().finally(() => {
        waking = Promise.resolve();
      });
      await waking;
    },
  };
  const vault = createVault(secrets.vaultKey);
  const platform = await startPlatform({ config, logger, connection, vault, ownWorker }, lifetime);
  const { services, stop } = await startServices(platform);
  lifetime.add(stop);
  if (environment.RALPH_FLEET_JOIN_FILE) await provideJoinFile(services, environment.RALPH_FLEET_JOIN_FILE);

  const lacksWorker = () => waking !== undefined && services.workers.connectedCount() === 0;
  async function findObstacle(forRuns: boolean) {
    if (lifetime.isEnding) return "The server is stopping.";
    if (forRuns && lacksWorker()) return "No worker is connected.";
    if ((await probeDatabase(services)).problem !== null) return "The database does not answer.";
    return (await probe(() => services.queue.ping())).problem !== null ? "The queue does not answer." : null;
  }

  const authenticator = createAuthenticator(platform, secrets);
  server.removeAllListeners("request");
  server.on("request", createRequestHandler({ services, secrets, authenticator, findObstacle }));
  const io = attachSockets(server, services, authenticator);
  lifetime.add(() => {
    // Not io.close(), which tells clients not to come back.
    io.engine.close();
    server.close().closeAllConnections();
  });
  const usage = trackUsage(server, io, services);

  async function startWorker(): Promise<void> {
    lifetime.add(
      await startEmbeddedWorker({ home, url, token: secrets.workerToken, slots: options.slots, logger, say }),
    );
    const deadline = Date.now() + WORKER_PATIENCE_MS;
    while (lacksWorker() && !lifetime.isEnding) {
      if (Date.now() > deadline)
        throw new UserError("conflict", "The worker did not connect. What it printed says why.");
      await sleep(20);
    }
  }
  if (!options.background) await ownWorker.wake();
  return { services, usage };
}
