import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import type { Logger } from "pino";
import { UserError } from "@/core/errors";
import { readIfPresent } from "@/node/files";
import { connectIfListening } from "@/node/unix-socket";
import { supervise } from "../lifecycle/supervise";
import { OTHER_DATABASES, packagedBinaries, spawnPostgresProgram } from "./postgres-binaries";

const PORT = 5432;
const SOCKET = `.s.PGSQL.${PORT}`;
const USER = "ralph";
const DRAFT_PREFIX = "postgres-draft-";
const PATIENCE_MS = 30_000;

const SETTINGS = {
  listen_addresses: "",
  // Postgres works in its data folder, and a relative path is never too long for a socket.
  unix_socket_directories: ".",
  unix_socket_permissions: "0700",
  port: PORT,
  shared_buffers: "32MB",
  max_wal_size: "256MB",
  min_wal_size: "32MB",
  max_logical_replication_workers: 0,
  // Files in the data folder: a killed Postgres would leave those in /dev/shm behind.
  dynamic_shared_memory_type: "mmap",
  jit: "off",
  log_checkpoints: "off",
  // A failed statement may hold a user's data.
  log_min_error_statement: "panic",
};

export interface EmbeddedPostgres {
  home: string;
  /** A path to `home` that is short enough for a socket. */
  shortHome: string;
  /** Of an installed Postgres, to use in place of the packaged one. */
  binFolder?: string;
  logger: Logger;
}

function failure(step: string, output: string): UserError {
  const rootAdvice = output.includes("unshare") ? "As root it needs user namespaces; a normal user does not. " : "";
  return new UserError("conflict", `Postgres could not ${step}:\n${output.trim()}\n${rootAdvice}${OTHER_DATABASES}`);
}

/** Under another name until it is whole, so that a kill leaves nothing half made. */
async function createCluster(home: string, bin: string, localeArgs: string[]): Promise<void> {
  for (const name of (await readdir(home)).filter((each) => each.startsWith(DRAFT_PREFIX))) {
    await rm(join(home, name), { recursive: true, force: true, maxRetries: 10 });
  }
  const draft = await mkdtemp(join(home, DRAFT_PREFIX));
  const args = ["-D", draft, "-U", USER, "--auth=trust", "--encoding=UTF8", "--locale=C", ...localeArgs];
  const initdb = spawnPostgresProgram(join(bin, "initdb"), args);
  const [output, [code]] = await Promise.all([text(initdb.stderr), once(initdb, "exit")]);
  if (code !== 0) throw failure("create its data folder", output);
  await rename(draft, join(home, "postgres"));
}

/** The socket says whether an earlier Postgres still runs. Its pid file cannot, as the pid may be another's by now. */
async function clearPredecessor(folder: string): Promise<void> {
  const pidFile = join(folder, "postmaster.pid");
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const socket = await connectIfListening(join(folder, SOCKET));
    if (!socket) break;
    socket.destroy();
    const pid = Number.parseInt(readIfPresent(pidFile) ?? "", 10);
    if (Date.now() > deadline) throw failure("start", `An earlier one, process ${pid}, does not stop.`);
    try {
      if (pid > 0) process.kill(pid, "SIGINT");
    } catch {
      // It has just left.
    }
    await sleep(50);
  }
  await Promise.all([pidFile, join(folder, `${SOCKET}.lock`)].map((file) => rm(file, { force: true })));
}

/** The pipe closes when this process ends, even by SIGKILL, and the shell then shuts Postgres down. */
function tieToThisProcess(postgres: ChildProcess, logger: Logger): void {
  const watcher = spawn("/bin/sh", ["-c", `read _; kill -INT ${postgres.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", (error) => logger.warn({ err: error }, "Postgres would outlive a killed server"));
  postgres.once("exit", () => watcher.kill("SIGKILL"));
}

/** Resolves to the process once it takes connections, or to its output if it ends first. */
async function launch(bin: string, folder: string, logger: Logger): Promise<ChildProcess | string> {
  const settings = Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const postgres = spawnPostgresProgram(join(bin, "postgres"), ["-D", folder, ...settings]);
  await once(postgres, "spawn");
  tieToThisProcess(postgres, logger);
  return new Promise((settle) => {
    let early: string[] | null = [];
    const lines = createInterface({ input: postgres.stderr });
    lines.on("line", (line) => {
      logger[line.includes("PANIC:") ? "error" : "debug"](`Postgres: ${line}`);
      early?.push(line);
      if (!line.includes("ready to accept connections")) return;
      early = null;
      settle(postgres);
    });
    postgres.once("close", () => settle(early?.join("\n") ?? ""));
  });
}

/** Only for the holder of the data folder's lock. */
export async function startEmbeddedPostgres({ home, shortHome, binFolder, logger }: EmbeddedPostgres) {
  const bin = binFolder ? resolve(binFolder) : packagedBinaries();
  // Searches then ignore case beyond ASCII too, with no locale installed. Only Postgres 17 and later know it.
  const localeArgs = binFolder ? [] : ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"];
  const folder = join(home, "postgres");
  const socketFolder = join(shortHome, "postgres");
  if (!existsSync(folder)) await createCluster(home, bin, localeArgs);

  async function start(): Promise<ChildProcess> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      await clearPredecessor(socketFolder);
      const outcome = await launch(bin, folder, logger);
      if (typeof outcome !== "string") return outcome;
      // The children of a killed Postgres take a moment to notice, and it will not start beside them.
      if (!/still in use|already exists/.test(outcome) || Date.now() > deadline) throw failure("start", outcome);
      await sleep(100);
    }
  }

  const stop = await supervise({
    name: "Postgres",
    logger,
    start,
    // SIGTERM waits for the connections that are closing, and SIGINT cuts the rest off.
    stopSignals: [
      ["SIGTERM", 5_000],
      ["SIGINT", PATIENCE_MS],
    ],
  });
  // What is left out here, pg would take from the PG* variables.
  const connection: pg.PoolConfig = {
    host: socketFolder,
    port: PORT,
    user: USER,
    database: "postgres",
    ssl: false,
    options: "-c timezone=UTC",
  };
  return { connection, stop };
}
