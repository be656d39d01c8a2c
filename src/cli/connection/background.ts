import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { homePaths, prepareDataFolder, readServerFile } from "@/node/home";
import { binPath } from "@/node/package";
import { defaultSlots } from "@/node/slots";
import { Unreachable } from "../failures";
import type { Address } from "./api";
import { findLocalServer } from "./local";

const START_PATIENCE_MS = 60_000;
/** A server that lost the folder's lock leaves at once, and the winner needs a moment to write its file. */
const RIVAL_PATIENCE_MS = 1_500;
const POLL_MS = 50;

/** The server outlives the command and serves other ones, so it gets no key from this shell. */
const INHERITED = new RegExp(
  `^(${[
    "PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_\\w+|XDG_\\w+|LD_LIBRARY_PATH",
    "SSH_AUTH_SOCK|GIT_SSH_COMMAND|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS",
    "CLAUDE_CONFIG_DIR|(NVM|SDKMAN|ASDF_DATA|MISE_DATA)_DIR|(PYENV|RBENV|DOTNET)_ROOT|GOROOT|GOPATH",
    "(CARGO|RUSTUP|JAVA|VOLTA|PNPM)_HOME|RALPH_FLEET_(?!URL$|TOKEN$|WORKER_TOKEN$)\\w+",
  ].join("|")})$`,
  "i",
);

export function lastingEnvironment(): [name: string, value: string][] {
  return Object.entries(process.env).flatMap(([name, value = ""]) => (INHERITED.test(name) ? [[name, value]] : []));
}

/** Waits for the data folder's server, and starts one if there is none. The server itself takes the folder's lock. */
export async function ensureLocalServer(home: string, minSlots = 0): Promise<Address> {
  const deadline = Date.now() + START_PATIENCE_MS;
  let started: ReturnType<typeof startServer> | undefined;
  let goneAt = Number.POSITIVE_INFINITY;
  for (;;) {
    const server = await findLocalServer(home);
    if (server.state === "ready") return server.address;
    if (server.state !== "unready") {
      started ??= startServer(home, Math.max(minSlots, defaultSlots()));
      if (hasExited(started.child)) goneAt = Math.min(goneAt, Date.now());
      if (Date.now() - goneAt > RIVAL_PATIENCE_MS)
        throw new Unreachable(`The server could not start.\n${started.output()}`);
    }
    if (Date.now() > deadline) {
      const problem = server.state === "unready" ? server.problem : "The server did not start in time.";
      const pid = readServerFile(home)?.pid;
      throw new Unreachable(
        `${problem} See ${homePaths(home).serverLog}${pid ? `, and if need be end process ${pid}` : ""}.`,
      );
    }
    await sleep(POLL_MS);
  }
}

function startServer(home: string, slots: number) {
  prepareDataFolder(home);
  const { serverLog } = homePaths(home);
  const log = openSync(serverLog, "a", 0o600);
  const logStart = fstatSync(log).size;
  const child = spawn(process.execPath, [binPath, "serve", "--background", "--slots", String(slots)], {
    cwd: home,
    env: { ...Object.fromEntries(lastingEnvironment()), NODE_ENV: "production", RALPH_FLEET_HOME: home },
    detached: true,
    stdio: ["ignore", log, log],
  });
  child.unref();
  closeSync(log);
  function output(): string {
    const text = readFileSync(serverLog).subarray(logStart).toString().trim();
    return text
      .slice(Math.max(0, text.lastIndexOf("\nerror: ")))
      .trim()
      .replace(/^error: /, "");
  }
  return { child, output };
}

function hasExited(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}
