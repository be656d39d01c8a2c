import { join } from "node:path";
import { prepareDataFolder } from "@/node/home";
import type { ChecksJob } from "@/protocol/job";
import type { JobResult } from "@/protocol/job-result";
import { takeFolder } from "./folder";
import { JobRunner } from "./jobs/job-runner";
import { runInTerminal } from "./jobs/terminal";
import type { ServerLink } from "./link/server-link";
import { thisMachine } from "./machine";
import { openSandboxes } from "./sandbox/sandboxes";

export interface ShellOptions extends Pick<ServerLink, "downloadObjects" | "downloadLfsObject"> {
  /** The data folder. */
  home: string;
  job: ChecksJob;
  /** Null: an interactive shell. */
  command: string | null;
  /** Gets the output of the set-up and the services. */
  report(text: string): void;
}

/** Runs a job on this machine, with a person's shell in place of its checks. Resolves to the shell's exit code. */
export async function openShell({ home, job, command, report, ...downloads }: ShellOptions): Promise<number> {
  prepareDataFolder(home);
  const machine = thisMachine(home);
  // Apart from the worker's folders, so that nothing which is done here reaches a job.
  const folder = await takeFolder(join(machine.dataFolder, "shell"), 0);
  const results: JobResult[] = [];
  let exitCode = 1;
  const keepNothing = () => Promise.reject(new Error("A shell hands nothing in."));
  const server: ServerLink = {
    ...downloads,
    async appendLog(_lease, chunks) {
      for (const { bytes } of chunks) report(Buffer.from(bytes).toString().replace(/\n$/, ""));
    },
    finish: async (_lease, result) => results.push(result),
    uploadSnapshot: keepNothing,
    uploadEvidence: keepNothing,
    uploadLfsObject: keepNothing,
  };
  const runner = new JobRunner({
    folder: folder.path,
    machine,
    sandboxes: openSandboxes(machine, folder.path),
    server,
    snapshotIntervalMs: 0,
    report,
    runChecks: (context) =>
      runInTerminal(context, command, (code) => {
        exitCode = code;
      }),
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => runner.interrupt());
  await runner.run(job);
  await runner.rest();
  folder.release();
  const [result] = results;
  if (result?.kind === "fault") throw new Error(result.code === "interrupted" ? "It was interrupted." : result.message);
  return exitCode;
}
