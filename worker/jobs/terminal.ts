import { constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { MAX_DURATION_MS } from "@/core/checks";
import { quote } from "@/core/shell";
import type { ChecksJob } from "@/protocol/job";
import type { JobResult } from "@/protocol/job-result";
import { Fault } from "../fault";
import { findProgram } from "../files";
import { makeFifos } from "../sandbox/pipes";
import type { JobContext } from "./context";
import { prepare } from "./prepare";
import { runProjectCommand } from "./project-command";

/** The box never gets the person's terminal, into which it could type. `script` makes one inside it. */
function inOwnTerminal(command: string, searchPath: string | undefined): string {
  if (!findProgram("script", searchPath)) throw new Fault("sandbox", "A terminal needs `script`. Install util-linux.");
  const inner = quote(`stty rows ${process.stdout.rows} cols ${process.stdout.columns}; ${command}`);
  const script =
    process.platform === "darwin" ? `script -q /dev/null sh -c ${inner}` : `script -qec ${inner} /dev/null`;
  return `TERM=xterm-256color exec ${script}`;
}

/** Prepares a workspace as for checks, and joins this process's input and output to a command there. */
export async function runInTerminal(
  context: JobContext<ChecksJob>,
  command: string | null,
  onExit: (code: number) => void,
): Promise<JobResult> {
  const { workspace, log, machine } = context;
  if (await prepare(context)) log.note("The set-up failed. The shell opens all the same.");
  await log.flush();
  const { stdin, stdout } = process;
  const isTerminal = stdin.isTTY && stdout.isTTY;
  const own = command ?? 'exec "$SHELL"';
  const line = isTerminal ? inOwnTerminal(own, machine.environment.PATH) : own;

  const fifo = workspace.path("input/keys");
  rmSync(fifo, { force: true });
  makeFifos([fifo]);
  const keys = new Socket({
    fd: openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK),
    readable: false,
    writable: true,
  });
  keys.on("error", () => {});
  let hasStarted = false;
  try {
    const { exitCode, tail } = await runProjectCommand(
      context,
      "check",
      // One byte tells that the box has opened the FIFO. Input that ended before then would be lost.
      { command: `printf .\n${line}`, timeoutMs: MAX_DURATION_MS },
      {
        stdin: `${workspace.inside.input}/keys`,
        stdout(piece) {
          if (!hasStarted && isTerminal) stdin.setRawMode(true);
          if (!hasStarted) stdin.on("end", () => keys.destroySoon()).pipe(keys, { end: false });
          const hasRoom = stdout.write(piece.subarray(hasStarted ? 0 : 1));
          hasStarted = true;
          return hasRoom ? undefined : new Promise((resolve) => stdout.once("drain", resolve));
        },
      },
    );
    if (!hasStarted) throw new Fault("setup", tail || "The shell could not start.");
    onExit(exitCode ?? 1);
    return { kind: "checks", checks: [] };
  } finally {
    if (isTerminal) stdin.setRawMode(false);
    stdin.unpipe(keys).pause();
    keys.destroy();
    rmSync(fifo, { force: true });
  }
}
