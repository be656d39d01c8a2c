import { posix } from "node:path";
import type { LogStream } from "@/protocol/log";
import { runCommand } from "../sandbox/command";
import { namedPrograms } from "../sandbox/named-programs";
import { fixedEnvironment, type JobContext, withoutModelCredentials } from "./context";

export interface CommandOutcome {
  /** Null: it ran out of time. */
  exitCode: number | null;
  tail: string;
}

/** Runs the set-up or a check in a box of its own. Rejects if the job is stopped meanwhile. */
export async function runProjectCommand(
  context: JobContext,
  stream: LogStream,
  { command, folder = ".", timeoutMs }: { command: string; folder?: string; timeoutMs: number },
): Promise<CommandOutcome> {
  const { job, machine, workspace, log, stop } = context;
  stop.throwIfAborted();
  const ending = new AbortController();
  const end = () => ending.abort();
  const timer = setTimeout(end, timeoutMs);
  stop.addEventListener("abort", end);
  const output = log.open(stream);
  try {
    const box = workspace.takeBox(namedPrograms(command, machine));
    const limit = context.limits.watch(box);
    const exitCode = await runCommand(box, {
      prologue: workspace.launcher.sandbox.prologue,
      argv: ["/bin/sh", "-c", command],
      // CI keeps test runners from watching for changes, and installers from asking.
      environment: context.network.connect(box, stream === "setup" ? "setup" : "check", {
        ...fixedEnvironment(workspace),
        CI: "true",
        ...withoutModelCredentials(job.variables),
      }),
      folder: posix.join(workspace.inside.tree, folder),
      stdin: "/dev/null",
      stdout: output.write,
      stderr: null,
      stop: ending.signal,
    });
    const tail = output.end();
    stop.throwIfAborted();
    if (limit.reason) {
      log.note(limit.reason);
      return { exitCode: exitCode || 1, tail: `${tail.slice(-4_000)}\n${limit.reason}` };
    }
    if (ending.signal.aborted) log.note(`Ended after its time limit of ${timeoutMs / 1000} s.`);
    return { exitCode: ending.signal.aborted ? null : exitCode, tail };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", end);
  }
}
