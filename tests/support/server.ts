import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createTRPCClient, httpLink } from "@trpc/client";
import { readOwnerToken, readServerFile } from "@/node/home";
import { binPath } from "@/node/package";
import type { AppRouter } from "@/server/router";
import { copyEmptyDatabase } from "./empty-database";
import { type ProgramOptions, runProgram, startProgram } from "./programs";
import { temporaryFolder } from "./temporary";

const START_PATIENCE_MS = 60_000;

export interface ServerOptions {
  /** 0: no worker. */
  slots?: number;
  env?: Record<string, string>;
  /** That of an earlier server, to restart it, or an empty one, to go through the whole first start. */
  home?: string;
  port?: number;
  /** The entry point of another installation. */
  bin?: string;
  uid?: ProgramOptions["uid"];
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function connectTo(url: string, headers: Record<string, string>) {
  return createTRPCClient<AppRouter>({
    links: [httpLink({ url: `${url}/api/trpc`, headers, methodOverride: "POST" })],
  });
}

/** Runs the built `ralph-fleet serve` until it can take runs. Stop it in `afterAll`. */
export async function startServer(options: ServerOptions = {}) {
  const { slots, uid, port = 0, home = temporaryFolder("data"), bin = binPath } = options;
  const env = { HOME: temporaryFolder("user"), RALPH_FLEET_HOME: home, ...options.env };
  if (!(options.home || options.bin || uid || options.env?.RALPH_FLEET_DATABASE_URL)) copyEmptyDatabase(home);
  const args = [bin, "serve", "--port", String(port), ...(slots === undefined ? [] : ["--slots", String(slots)])];
  const { child, seen, finished } = startProgram(process.execPath, args, { cwd: env.HOME, env, uid });
  const giveUp = setTimeout(() => child.kill("SIGKILL"), START_PATIENCE_MS).unref();
  while (!seen.stdout.includes("is running at")) {
    const ended = await Promise.race([finished, sleep(20)]);
    if (ended) throw new Error(`The server ended with code ${ended.code}:\n${ended.stdout}${ended.stderr}`);
  }
  clearTimeout(giveUp);
  const url = readServerFile(home)?.url ?? "";
  const token = readOwnerToken(home) ?? "";

  function signal(name: NodeJS.Signals) {
    child.kill(name);
    return finished;
  }

  return {
    url,
    port: Number(new URL(url).port),
    home,
    pid: child.pid ?? 0,
    /** The owner's. */
    token,
    api: connectTo(url, { authorization: `Bearer ${token}` }),
    /** All that it has printed so far. */
    get output() {
      return seen.stdout + seen.stderr;
    },
    cli: (cliArgs: string[], cliOptions: ProgramOptions = {}) =>
      runProgram(process.execPath, [bin, ...cliArgs], {
        cwd: env.HOME,
        uid,
        ...cliOptions,
        env: { ...env, ...cliOptions.env },
      }),
    stop: () => signal("SIGTERM"),
    /** SIGKILL for the server alone. Its worker and its Postgres notice, and leave. */
    kill: () => signal("SIGKILL"),
  };
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;
