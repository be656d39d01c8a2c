import type { IterationJob } from "@/protocol/job";
import type { JobResult } from "@/protocol/job-result";
import type { JobContext } from "../jobs/context";
import type { Observer } from "./observer";

export type End = Extract<JobResult, { kind: "iteration" }>["end"];

/** How long an agent that has given its result may stay silent without exiting. */
const LINGER_MS = 3_000;

/** Ends an agent that takes too long, is silent for too long, or is told to stop. */
export function watchDeadlines(
  { job, log, stop }: JobContext<IterationJob>,
  phase: Observer["phase"],
  end: (reason: End) => void,
) {
  // An agent that waits for the server to take its output is not silent.
  const onSilence = (timer: NodeJS.Timeout, reason: End | null) =>
    log.isBackedUp ? timer.refresh() : reason && end(reason);
  const idle: NodeJS.Timeout = setTimeout(
    () => onSilence(idle, ({ working: "idle", finished: "lingered", in_tool: null } as const)[phase()]),
    job.idleTimeoutMs,
  );
  const linger: NodeJS.Timeout = setTimeout(
    () => onSilence(linger, phase() === "finished" ? "lingered" : null),
    LINGER_MS,
  );
  const timeout = setTimeout(() => end("timeout"), job.timeoutMs);
  const cancel = () => end("cancelled");
  if (stop.aborted) cancel();
  stop.addEventListener("abort", cancel);
  return {
    onOutput() {
      idle.refresh();
      linger.refresh();
    },
    /** Anything else that shows it to be at work. */
    onLife: () => void idle.refresh(),
    clear() {
      for (const timer of [idle, linger, timeout]) clearTimeout(timer);
      stop.removeEventListener("abort", cancel);
    },
  };
}
