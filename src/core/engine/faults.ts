import type { AgentFailure } from "../agents/events";
import type { ReasonCode } from "../statuses";
import type { Draft } from "./draft";
import type { FaultCode } from "./events";

export const MAX_FAULTS = 8;
const MAX_BACKOFF_MS = 30 * 60_000;

/** Trouble that is not the story's own. It calls for a person, or for another try after a wait. */
export type Fault =
  | { ask: ReasonCode; message: string }
  | { wait: "quota" | "backoff"; message: string; firstWaitMs: number; until?: number | null };

export function workerFault(code: FaultCode, message: string): Fault {
  switch (code) {
    case "sandbox":
    case "agent_missing":
      return { ask: "infrastructure", message };
    case "not_signed_in":
      return { ask: "not_signed_in", message };
    case "setup":
      return { ask: "setup_failed", message };
    case "workspace":
      return { wait: "backoff", message, firstWaitMs: 250 };
    case "interrupted":
    case "cancelled":
      return { wait: "backoff", message, firstWaitMs: 0 };
  }
}

/** Null for a failure that is the story's own, such as an overflowing context. */
export function providerFault({ kind, message, resetsAt }: AgentFailure): Fault | null {
  if (kind === "login") return { ask: "not_signed_in", message: `The agent could not sign in: ${message}` };
  if (kind !== "rate_limit" && kind !== "quota" && kind !== "outage") return null;
  return { wait: "quota", message, firstWaitMs: 30_000, until: resetsAt };
}

export function clearFaults(draft: Draft, storyKey: string | null): void {
  draft.run.faults = draft.run.faults.filter((entry) => entry.storyKey !== storyKey);
}

export function handleFault(draft: Draft, storyKey: string | null, fault: Fault): void {
  const { run, world } = draft;
  if ("ask" in fault) {
    // A run that is stopping asks nobody. It gives up what is left, which would otherwise be tried again for ever.
    if (run.ending?.status === "stopped" && run.ending.code !== "once") {
      run.ending = { ...run.ending, cutShort: true };
      draft.record("run.cut_short", `The run stops without landing the rest. ${fault.message}`, storyKey);
      return;
    }
    const ending = { status: "needs_attention", code: fault.ask, text: fault.message } as const;
    // "infrastructure" replaces a milder ending, since it alone keeps checks from being tried again for ever.
    if (fault.ask === "infrastructure" || !run.ending || run.ending.code === "once") run.ending = ending;
    return;
  }
  const count = (run.faults.find((entry) => entry.storyKey === storyKey)?.count ?? 0) + 1;
  clearFaults(draft, storyKey);
  run.faults = [...run.faults, { storyKey, count }];
  if (count >= MAX_FAULTS) {
    const message = `${storyKey ?? "The base"} could not be run ${count} times in a row. ${fault.message}`;
    handleFault(draft, storyKey, { ask: "infrastructure", message });
    return;
  }
  const backoff = world.now + Math.min(fault.firstWaitMs * 2 ** (count - 1), MAX_BACKOFF_MS);
  const until = fault.until && fault.until > world.now ? fault.until : backoff;
  if (until > (run.holdOff?.until ?? world.now))
    run.holdOff = { until, reason: { code: fault.wait, text: fault.message } };
}
