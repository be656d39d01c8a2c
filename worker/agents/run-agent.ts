import { writeFileSync } from "node:fs";
import { type IterationJob, type JobResult, MAX_FINAL_MESSAGE_CHARS } from "@/protocol/worker";
import { fixedEnvironment, type JobContext, toEnvironment } from "../jobs/context";
import { runWithServices } from "../jobs/services";
import { lastChars } from "../output/tail";
import type { Launch } from "./launch";
import { observe } from "./observer";

type IterationResult = Extract<JobResult, { kind: "iteration" }>;
type End = IterationResult["end"];

/** How long an agent that has given its result may stay silent without exiting. */
const LINGER_MS = 3_000;
const MAX_FAILURE_CHARS = 4_000;

const END_NOTES: Record<Exclude<End, "exited">, string> = {
  lingered: "The agent gave its result but did not exit, and was ended.",
  halted: "The agent could not go on, and was ended.",
  timeout: "The agent reached the time limit for an iteration, and was ended.",
  idle: "The agent was silent for too long, and was ended.",
  cancelled: "The agent was stopped.",
};

export async function runAgent(context: JobContext<IterationJob>, launch: Launch): Promise<IterationResult> {
  const { job, workspace, log, stop } = context;
  writeFileSync(workspace.path("input/prompt.md"), job.prompt);
  const promptPath = `${workspace.inside.input}/prompt.md`;
  const observer = observe(launch.agent, job.prompt);
  const box = workspace.takeBox(launch.shown);
  const limit = context.limits.watch(box);
  // Ahead of the log's writers, which have to know the gateway's tokens.
  const environment = context.network.connect(box, "agent", {
    ...fixedEnvironment(workspace),
    ...launch.agent.environment,
    ...toEnvironment([...job.variables, ...launch.credentials]),
    ...job.context,
    RALPH_PROMPT_PATH: promptPath,
  });
  const stdout = log.open("stdout", { tailChars: MAX_FINAL_MESSAGE_CHARS, wholeLines: !!launch.agent.parseLine });
  const stderr = log.open("stderr");

  const ending = new AbortController();
  // An agent that waits for the server to take its output is not silent.
  const onSilence = (timer: NodeJS.Timeout, end: End | null) =>
    log.isBackedUp ? timer.refresh() : end && ending.abort(end);
  const idle: NodeJS.Timeout = setTimeout(
    () => onSilence(idle, ({ working: "idle", finished: "lingered", in_tool: null } as const)[observer.phase()]),
    job.idleTimeoutMs,
  );
  const linger: NodeJS.Timeout = setTimeout(
    () => onSilence(linger, observer.phase() === "finished" ? "lingered" : null),
    LINGER_MS,
  );
  const timeout = setTimeout(() => ending.abort("timeout"), job.timeoutMs);
  const cancel = () => ending.abort("cancelled");
  stop.addEventListener("abort", cancel);

  // Its output may take longer to reach the server, and no limit applies to that.
  const ended = box.exited.then((): End => (ending.signal.aborted ? ending.signal.reason : "exited"));
  const exitCode = await runWithServices(context, box, {
    prologue: workspace.launcher.sandbox.prologue,
    argv: launch.argv,
    environment,
    folder: workspace.inside.tree,
    stdin: promptPath,
    stdout(piece) {
      idle.refresh();
      linger.refresh();
      const room = stdout.write(piece);
      observer.push(piece);
      return room;
    },
    stderr(piece) {
      idle.refresh();
      return stderr.write(piece);
    },
    stop: ending.signal,
  }).finally(() => {
    for (const timer of [idle, linger, timeout]) clearTimeout(timer);
    stop.removeEventListener("abort", cancel);
  });

  const end = await ended;
  const stdoutTail = stdout.end();
  const stderrTail = stderr.end();
  if (end !== "exited") log.note(END_NOTES[end]);
  if (limit.reason) log.note(limit.reason);
  const { finalMessage, failure, ...seen } = observer.end();
  return {
    kind: "iteration",
    end,
    exitCode: end === "exited" ? exitCode : null,
    finalMessage: finalMessage === null ? stdoutTail : lastChars(log.redact(finalMessage), MAX_FINAL_MESSAGE_CHARS),
    failure: failure && { ...failure, message: lastChars(log.redact(failure.message), MAX_FAILURE_CHARS) },
    stderrTail,
    limit: limit.reason,
    ...seen,
    costSource: seen.costUsd === null ? null : "agent",
    models: [],
    billing: null,
  };
}
