import type { AgentDefinition } from "@/core/agents";
import { kindOfStatus } from "@/core/agents/api-errors";
import type { AgentFailure } from "@/core/agents/events";

export interface Signs {
  /** From the agent's own events. */
  own: AgentFailure | null;
  /** The provider's last answer at the gateway, if that was a refusal. */
  refusal: AgentFailure | null;
  /** Null when the worker ended it. */
  exitCode: number | null;
  wasIdle: boolean;
}

/** Why an agent failed. The provider's own error says more than the agent's account of it, such as when a limit resets. */
export function findFailure(agent: AgentDefinition, { own, refusal, exitCode, wasIdle }: Signs): AgentFailure | null {
  if (!own && !exitCode && !wasIdle) return null;
  if (own?.kind === "budget") return own;
  if (refusal && refusal.kind !== "other") {
    const kind = own?.kind === "quota" && refusal.kind === "rate_limit" ? own.kind : refusal.kind;
    return { kind, message: refusal.message, resetsAt: refusal.resetsAt ?? own?.resetsAt ?? null };
  }
  const status = exitCode ? agent.statusOfExit(exitCode) : null;
  if (status === null || (own && own.kind !== "other")) return own;
  return { kind: kindOfStatus(status), message: own?.message ?? `Status ${status}`, resetsAt: null };
}
