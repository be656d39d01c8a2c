import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { performance } from "node:perf_hooks";

// Forking a process of the server's size blocks it for about 10 ms.
// So shells are started while there is time, and each waits to be told which command to become.

const SPARES = 8;
const QUIET_MS = 100;
const QUIET_UTILISATION = 0.1;
const BETWEEN_FORKS_MS = 25;
const RUN_SCRIPT = 'while IFS= read -r line <&3; do script="$script$line\n"; done; exec 3<&-; eval "$script"';

const spares = new Set<ChildProcessWithoutNullStreams>();
let timer: NodeJS.Timeout | undefined;

function fork(): ChildProcessWithoutNullStreams {
  const env = {} as NodeJS.ProcessEnv;
  const shell = spawn("/bin/sh", ["-c", RUN_SCRIPT], { env, cwd: "/", stdio: ["pipe", "pipe", "pipe", "pipe"] });
  const forget = () => spares.delete(shell);
  return shell.on("error", forget).on("exit", forget);
}

/** A shell that waits ends by itself when the server has gone. */
export function setKeepsServerAlive(shell: ChildProcessWithoutNullStreams, keeps: boolean): void {
  // A closed pipe would keep each such request, for when it opens again.
  const pipes = shell.stdio.map((pipe) => pipe as Socket).filter(({ destroyed }) => !destroyed);
  for (const handle of [shell, ...pipes]) handle[keeps ? "ref" : "unref"]();
}

function addSpare(): void {
  const shell = fork();
  setKeepsServerAlive(shell, false);
  spares.add(shell);
}

function refillAfter(ms: number): void {
  clearTimeout(timer);
  if (spares.size >= SPARES) return;
  const before = performance.eventLoopUtilization();
  timer = setTimeout(() => {
    const isQuiet = performance.eventLoopUtilization(before).utilization < QUIET_UTILISATION;
    if (!isQuiet) return refillAfter(QUIET_MS);
    addSpare();
    // The fork itself is not to count as work.
    setImmediate(refillAfter, BETWEEN_FORKS_MS);
  }, ms).unref();
}

export const keepSpareShells = () => refillAfter(QUIET_MS);

/** Runs a script in a shell with an empty environment. */
export function runInSpareShell(script: string): ChildProcessWithoutNullStreams {
  const [shell = fork()] = spares;
  spares.delete(shell);
  refillAfter(QUIET_MS);
  setKeepsServerAlive(shell, true);
  (shell.stdio[3] as Socket).on("error", () => {}).end(`${script}\n`);
  return shell;
}
