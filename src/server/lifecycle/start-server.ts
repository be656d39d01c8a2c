import { rmSync } from "node:fs";
import { UserError } from "@/core/errors";
import { writePrivateFile } from "@/node/files";
import { homePaths, type ServerFile } from "@/node/home";
import { packageRoot } from "@/node/package";
import { loadSecrets, randomToken } from "../auth/secrets";
import { refuseUnfinishedRestore } from "../backup/unfinished-restore";
import type { Config } from "../config";
import { LOOPBACK_RANGES } from "../http/client-address";
import { DEFAULT_PORT, type Listener, listen } from "../http/listen";
import { connectDatabase } from "./connect-database";
import type { ServeOptions, Surroundings } from "./serve-options";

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
export async function startServer(options: ServeOptions, surroundings: Surroundings) {
  const { home, environment, lifetime } = surroundings;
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
  // Most of the code is loaded while Postgres starts, as each takes a good part of a second.
  const [connection, { startApplication }] = await Promise.all([
    connectDatabase(surroundings),
    import("./start-application"),
  ]);
  return startApplication(options, surroundings, { server, url, config, secrets, connection });
}
