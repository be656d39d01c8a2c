import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { UserError } from "@/core/errors";
import { setupLink } from "../account/first-admin";
import { createAuthenticator } from "../auth/authenticator";
import type { Secrets } from "../auth/secrets";
import { createVault } from "../auth/vault";
import type { Config } from "../config";
import { createRequestHandler } from "../http/handler";
import type { Listener } from "../http/listen";
import { attachSockets } from "../http/sockets";
import type { OwnWorker } from "../services";
import { startServices } from "../start-services";
import { probe, probeDatabase } from "../system/probes";
import { provideJoinFile } from "../worker-token/join-file";
import { startEmbeddedWorker } from "./embedded-worker";
import type { ServeOptions, Surroundings } from "./serve-options";
import { startPlatform } from "./start-platform";
import { trackUsage } from "./usage";

const WORKER_PATIENCE_MS = 30_000;

interface Groundwork extends Listener {
  config: Config;
  secrets: Secrets;
  connection: pg.PoolConfig;
}

/** All that needs the database: the services, the handlers of requests and sockets, and the worker. */
export async function startApplication(
  options: ServeOptions,
  { home, environment, logger, say, lifetime }: Surroundings,
  { server, url, config, secrets, connection }: Groundwork,
) {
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
  return { usage, publicUrl: config.publicUrl, setupLink: await setupLink(services) };
}
