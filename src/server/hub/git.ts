import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { exportLines, quote } from "@/core/shell";
import { runInResidentShell } from "./resident-shells";
import { runInSpareShell } from "./spare-shells";

export class GitError extends Error {
  constructor(
    command: string,
    readonly stderr: string,
  ) {
    super(`git ${command} failed: ${stderr.trim() || "it gave no reason"}`);
  }
}

export interface GitOptions {
  env?: Record<string, string | undefined>;
  timeoutMs?: number;
  /** Exit codes that are an answer, not a failure. */
  answers?: number[];
}

/** Settings of the machine, such as hooks or signing, have no say in a hub. */
const ISOLATED = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_NO_REPLACE_OBJECTS: "1", LC_ALL: "C" };

function gitScript(gitDir: string, args: string[], variables: GitOptions["env"] = {}): string {
  const env = { PATH: process.env.PATH, ...ISOLATED, ...variables, GIT_DIR: gitDir };
  return `${exportLines(env)}cd "$GIT_DIR" && exec git ${args.map(quote).join(" ")}`;
}

/** The quickest way to run git, for a command that can read one file and write another. */
export async function runGitOnFiles(
  gitDir: string,
  args: string[],
  input: string,
  output = "/dev/null",
): Promise<void> {
  const { code, complaint } = await runInResidentShell(`${gitScript(gitDir, args)} <${quote(input)} >${quote(output)}`);
  if (code !== 0) throw new GitError(args[0] ?? "", complaint.slice(-2_000));
}

export function spawnGit(gitDir: string, args: string[], options: GitOptions = {}): ChildProcessWithoutNullStreams {
  const child = runInSpareShell(gitScript(gitDir, args, options.env));
  // So that a failure names the command, not the shell.
  child.spawnargs.splice(0, child.spawnargs.length, "git", ...args);
  if (options.timeoutMs) {
    const timer = setTimeout(() => child.kill(), options.timeoutMs);
    child.on("close", () => clearTimeout(timer));
  }
  // git may exit before it has read its input; the exit code tells why.
  child.stdin.on("error", () => {});
  return child;
}

/** Waits for git to end, and throws with its own words unless it succeeded. */
export async function gitExit(child: ChildProcessWithoutNullStreams, answers: number[] = []): Promise<number> {
  const failure = (why: string) => new GitError(child.spawnargs[1] ?? "", why);
  // A transport that hangs outlives its git, and keeps the pipes open.
  const killed = new Promise<never>((_resolve, reject) =>
    child.once("exit", (_code, signal) => signal && reject(failure(`it was ended by ${signal}`))),
  );
  const [stderr, [code]] = await Promise.race([killed, Promise.all([buffer(child.stderr), once(child, "close")])]);
  if (code === 0 || answers.includes(code)) return code;
  throw failure(stderr.toString().slice(-2_000));
}

export async function runGit(gitDir: string, args: string[], options: GitOptions = {}) {
  const child = spawnGit(gitDir, args, options);
  child.stdin.end();
  const [stdout, code] = await Promise.all([buffer(child.stdout), gitExit(child, options.answers)]);
  return { stdout: stdout.toString(), code };
}
