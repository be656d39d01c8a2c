import { posix } from "node:path";
import type { CheckResult } from "@/core/checks";
import type { LogStream } from "@/protocol/log";
import { type Command, runCommand } from "../sandbox/command";
import { namedPrograms } from "../sandbox/named-programs";
import { fixedEnvironment, type JobContext, setupVariables, withoutModelCredentials } from "./context";
import { runWithServices, ServiceFailure, servicePrograms } from "./services";

export interface CommandOutcome {
  /** Null: it ran out of time. */
  exitCode: number | null;
  tail: string;
}

export function toVerdict({ exitCode, tail }: CommandOutcome): Pick<CheckResult, "outcome" | "exitCode" | "tail"> {
  if (exitCode === 0) return { outcome: "passed", exitCode, tail: "" };
  return { outcome: exitCode === null ? "timeout" : "failed", exitCode, tail };
}

interface ProjectCommand {
  command: string;
  folder?: string;
  timeoutMs: number;
  variables?: Record<string, string>;
}

/** Runs the set-up, a check or a hook in a box of its own. Rejects if the job is stopped meanwhile. */
export async function runProjectCommand(
  context: JobContext,
  stream: LogStream,
  { command, folder = ".", timeoutMs, variables }: ProjectCommand,
  terminal?: Pick<Command, "stdin" | "stdout">,
): Promise<CommandOutcome> {
  const { job, machine, workspace, log, stop } = context;
  // What a set-up did to a service would be gone with its box.
  const isSetup = stream === "setup";
  stop.throwIfAborted();
  const ending = new AbortController();
  const end = () => ending.abort();
  const timer = setTimeout(end, timeoutMs);
  stop.addEventListener("abort", end);
  const output = log.open(stream);
  try {
    const box = workspace.takeBox([...namedPrograms(command, machine), ...servicePrograms(job, machine)]);
    const limit = context.limits.watch(box);
    const spec: Command = {
      prologue: workspace.launcher.sandbox.prologue,
      argv: ["/bin/sh", "-c", command],
      // CI keeps test runners from watching for changes, and installers from asking.
      environment: context.network.connect(box, isSetup ? "setup" : "check", {
        ...fixedEnvironment(workspace),
        CI: "true",
        ...(isSetup ? setupVariables : withoutModelCredentials)(job.variables),
        ...variables,
      }),
      folder: posix.join(workspace.inside.tree, folder),
      stdin: "/dev/null",
      stdout: output.write,
      stderr: null,
      stop: ending.signal,
      ...terminal,
    };
    const exitCode = await (isSetup ? runCommand(box, spec) : runWithServices(context, box, spec));
    const tail = output.end();
    stop.throwIfAborted();
    if (limit.reason) {
      log.note(limit.reason);
      return { exitCode: exitCode || 1, tail: `${tail.slice(-4_000)}\n${limit.reason}` };
    }
    if (ending.signal.aborted) log.note(`Ended after its time limit of ${timeoutMs / 1000} s.`);
    return { exitCode: ending.signal.aborted ? null : exitCode, tail };
  } catch (error) {
    // The change under check may be what broke the service.
    if (error instanceof ServiceFailure) return { exitCode: 1, tail: error.message };
    throw error;
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", end);
  }
}
