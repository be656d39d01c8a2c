import { execFileSync, spawn } from "node:child_process";
import { binPath } from "@/node/package";
import { findProgram } from "../../scripts/lib/programs.mjs";
import { temporaryFolder } from "./temporary";

export { findProgram };

/** For `describe.skipIf(!requireProgram("redis-server"))`. Returns its path. Under CI a missing one is a failure. */
export function requireProgram(name: string): string | null {
  const path = findProgram(name);
  if (path) return path;
  if (process.env.CI) throw new Error(`${name} is not installed, and CI may skip no test.`);
  console.warn(`Skipping the tests that need ${name}, which is not installed.`);
  return null;
}

/** Nothing of whoever runs the tests but PATH: no login, no key, and an empty home. */
export function cleanEnvironment(extra = {}) {
  return { PATH: process.env.PATH, HOME: temporaryFolder("user"), LANG: "C.UTF-8", ...extra };
}

export interface ProgramOptions {
  cwd?: string;
  /** Added to a clean environment. */
  env?: Record<string, string | undefined>;
  input?: string;
  /** In a process group of its own, as a terminal starts it. */
  detached?: boolean;
  /** For root: run as this user, who is given `cwd` and the homes. */
  uid?: number;
}

export function startProgram(command: string, args: string[], options: ProgramOptions = {}) {
  const { cwd, input, detached, uid } = options;
  const env = cleanEnvironment(options.env);
  if (uid) execFileSync("chown", ["-R", `${uid}:${uid}`, ...[cwd, env.HOME, env.RALPH_FLEET_HOME].filter(Boolean)]);
  const child = spawn(command, args, { cwd, env, detached, uid, gid: uid });
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const finished = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...seen }));
  });
  return { child, seen, finished };
}

export function runProgram(command: string, args: string[], options?: ProgramOptions) {
  return startProgram(command, args, options).finished;
}

/** The built `ralph-fleet`. */
export function runCli(args: string[], options?: ProgramOptions) {
  return runProgram(process.execPath, [binPath, ...args], options);
}
