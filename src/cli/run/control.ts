import { isAtRest } from "@/core/statuses";
import type { RunSummary } from "@/protocol/views";
import { connect, type Server } from "../connection/connect";
import { EXIT, type ExitCode } from "../exit";
import { stepLines } from "../output/next-steps";
import { runJson } from "../output/run-json";
import { headline } from "../output/run-text";
import { progressOutput, stdout } from "../output/terminal";
import { resolveRun } from "./resolve-run";

export interface ControlFlags {
  json?: boolean;
  note?: string;
}

/** Makes one change to a run, and says what it did and where the run now stands. */
export async function control(
  runName: string,
  flags: ControlFlags,
  change: (server: Server, run: string) => Promise<[RunSummary, string]>,
): Promise<ExitCode> {
  const server = await connect();
  const [run, message] = await change(server, await resolveRun(server.api, runName));
  const isGoing = !isAtRest(run.status) && run.intent === "run";
  const next =
    run.status === "completed"
      ? []
      : stepLines([[["resume", run.id], isGoing ? "follow it, and get its branch" : "go on"]]);
  progressOutput(flags).lines([[message], headline(run), ...next]);
  if (flags.json) stdout.json(runJson(await server.api.run.get.query({ run: run.id }), server.url));
  return EXIT.ok;
}
