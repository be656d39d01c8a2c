import { once } from "node:events";
import type { Readable } from "node:stream";
import { exportLines, quote } from "@/core/shell";
import { Fault } from "../fault";
import type { OpenBox } from "./launcher";

const STOP_GRACE_MS = 3_000;
/** Without a sandbox, a process that left its group may hold the output for ever. */
const DRAIN_MS = 1_000;

export interface Command {
  /** The sandbox's own. */
  prologue: string;
  argv: string[];
  environment: Record<string, string>;
  /** As the box sees it, like `stdin`. */
  folder: string;
  stdin: string;
  /** Reading waits for the promise, if one is returned. */
  stdout(piece: Buffer): Promise<void> | undefined;
  /** Null: it goes to stdout, in order. */
  stderr: Command["stdout"] | null;
  /** TERM, and after a grace KILL. */
  stop: AbortSignal;
}

/** Resolves to the exit code when every process of the box is gone, and all output is read. */
export async function runCommand(box: OpenBox, command: Command): Promise<number> {
  // The shell's own stderr is closed off, or it would add "Killed" to the command's output.
  box.stdin.write(
    `{\n${command.prologue}\nexec 3>&${command.stderr ? 2 : 1} 2>/dev/null\n` +
      `(\nexec 2>&3 3>&-\ncd ${quote(command.folder)} || exit\nunset OLDPWD\n${exportLines(command.environment)}` +
      `exec ${command.argv.map(quote).join(" ")} <${quote(command.stdin)}\n)\nexit\n}\n`,
  );
  let killer: NodeJS.Timeout | undefined;
  const stop = () => {
    box.signal("SIGTERM");
    killer = setTimeout(() => box.signal("SIGKILL"), STOP_GRACE_MS);
  };
  if (command.stop.aborted) box.signal("SIGKILL");
  command.stop.addEventListener("abort", stop);
  const exited = box.exited.finally(() => {
    command.stop.removeEventListener("abort", stop);
    clearTimeout(killer);
  });
  await Promise.all([
    forward(box.stdout, command.stdout, exited),
    forward(box.stderr, command.stderr ?? command.stdout, exited),
  ]);
  if (!command.stop.aborted && !(await box.hasStarted)) {
    throw new Fault("sandbox", "The sandbox could not start, or was killed. The job's log has what it said.");
  }
  return exited;
}

async function forward(stream: Readable, consume: Command["stdout"], exited: Promise<unknown>): Promise<void> {
  let hasExited = false;
  let giveUp: NodeJS.Timeout | undefined;
  const drain = () => {
    // Through setImmediate, so that a busy worker first reads what is there.
    const close = () => setImmediate(() => stream.isPaused() || stream.destroy());
    clearTimeout(giveUp);
    if (hasExited && !stream.destroyed) giveUp = setTimeout(close, DRAIN_MS);
  };
  stream.on("resume", drain);
  stream.on("data", (piece: Buffer) => {
    const room = consume(piece);
    if (!room) return;
    stream.pause();
    void room.then(() => stream.resume());
  });
  void exited.then(() => {
    hasExited = true;
    drain();
  });
  if (!stream.closed) await once(stream, "close");
  clearTimeout(giveUp);
}
