import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";

/** Well below the shortest idle time that a system offers, which is a minute. */
const INTERVAL_MS = 15_000;

/** Keeps the machine awake for as long as the command after it runs. Null where nothing puts a machine to sleep. */
function systemInhibitor(): string[] | null {
  if (process.platform === "darwin") return ["caffeinate", "-i"];
  const why = ["--who=Ralph Fleet", "--why=Agents are at work"];
  return existsSync("/run/systemd/system") ? ["systemd-inhibit", "--what=idle:sleep", ...why] : null;
}

interface KeepAwake {
  isBusy(): boolean | Promise<boolean>;
  report(message: string): void;
  inhibitor?: string[] | null;
  intervalMs?: number;
}

/** Keeps the machine from dozing off whenever `isBusy` says so. Returns the function that ends this. */
export function keepAwake(options: KeepAwake): () => void {
  const { isBusy, report, inhibitor = systemInhibitor(), intervalMs = INTERVAL_MS } = options;
  const [program, ...args] = inhibitor ?? [];
  if (!program) return () => {};
  let holder: ChildProcess | null = null;

  function release(): void {
    holder?.stdin?.end();
    holder = null;
  }
  function stop(): void {
    clearInterval(timer);
    release();
  }
  function giveUp(cause: string): void {
    stop();
    report(`This machine may fall asleep while agents work: ${program} ${cause}.`);
  }
  const timer = setInterval(async () => {
    if (!(await isBusy())) return release();
    // cat ends with its input, so the hold ends with this process, however that ends.
    holder ??= spawn(program, [...args, "cat"], { stdio: ["pipe", "ignore", "ignore"], detached: true })
      .on("error", (error) => giveUp(`did not start (${error.message})`))
      .on("exit", (code) => code && giveUp(`ended with code ${code}`));
  }, intervalMs).unref();
  return stop;
}
