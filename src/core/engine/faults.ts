import type { AgentFailure } from "../agents/events";
import { type Payer, signInAdvice } from "../profiles/route";
import { isLimitFailure, MAX_STRIKES } from "../quota/cool-downs";
import type { ReasonCode } from "../statuses";
import { keepStart, oneLine } from "../text";
import type { Draft } from "./draft";
import type { FaultCode } from "./events";

export const MAX_FAULTS = 8;
const MAX_BACKOFF_MS = 30 * 60_000;

/** Trouble that is not the story's own. It calls for a person, or for another try after a wait. */
export type Fault =
  | { ask: ReasonCode; message: string }
  | { wait: "backoff"; message: string; firstWaitMs: number }
  /** The credential's cool-down does the waiting. */
  | { message: string };

export function workerFault(code: FaultCode, message: string): Fault {
  switch (code) {
    case "sandbox":
    case "agent_missing":
      return { ask: "infrastructure", message };
    case "not_signed_in":
      return { ask: "not_signed_in", message };
    case "setup":
      return { ask: "setup_failed", message };
    case "hook":
      return { ask: "hook_failed", message };
    case "workspace":
      return { wait: "backoff", message, firstWaitMs: 250 };
    case "interrupted":
    case "cancelled":
      return { wait: "backoff", message, firstWaitMs: 0 };
  }
}

/** Null for a failure that is the story's own, such as an overflowing context. */
export function providerFault({ world }: Draft, failure: AgentFailure, payer: Payer): Fault | null {
  const message = keepStart(oneLine(failure.message), 300);
  if (failure.kind === "login")
    return { ask: "not_signed_in", message: `The agent could not sign in: "${message}". ${signInAdvice(payer)}` };
  if (!isLimitFailure(failure)) return null;
  const strikes = world.coolDown(payer.key)?.strikes ?? 0;
  if (strikes < MAX_STRIKES) return { message };
  return {
    ask: "infrastructure",
    message: `The provider has refused ${payer.label} ${strikes} times in a row. ${message}`,
  };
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
  if (!("wait" in fault)) return;
  const count = (run.faults.find((entry) => entry.storyKey === storyKey)?.count ?? 0) + 1;
  clearFaults(draft, storyKey);
  run.faults = [...run.faults, { storyKey, count }];
  if (count >= MAX_FAULTS) {
    const message = `${storyKey ?? "The base"} could not be run ${count} times in a row. ${fault.message}`;
    handleFault(draft, storyKey, { ask: "infrastructure", message });
    return;
  }
  const until = world.now + Math.min(fault.firstWaitMs * 2 ** (count - 1), MAX_BACKOFF_MS);
  if (until > (run.holdOff?.until ?? world.now))
    run.holdOff = { until, reason: { code: fault.wait, text: fault.message } };
}
