import type { Hold } from "./engine/state";

export const RUN_STATUSES = [
  "queued",
  "running",
  "paused",
  "waiting",
  "needs_attention",
  "completed",
  "failed",
  "stopped",
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

const STORY_STATUSES = [
  "pending",
  "running",
  "checking",
  "needs_attention",
  "done",
  "failed",
  "blocked",
  "skipped",
] as const;
export type StoryStatus = (typeof STORY_STATUSES)[number];
export type StoryCounts = Record<StoryStatus, number>;

export type JobStatus = "queued" | "running" | "finished" | "cancelled" | "lost";

/** What a person asked of a run. It takes hold once the work in flight has ended. */
export type RunIntent = "run" | "pause" | "stop" | "abort";

export const LIMIT_REASONS = ["iteration_limit", "cost_limit", "monthly_budget", "time_limit"] as const;
export type ReasonCode =
  | (typeof LIMIT_REASONS)[number]
  // stopped
  | "stopped"
  | "aborted"
  | "once"
  | "stop_on_failure"
  | "agent_stop"
  | "stop_before"
  // failed
  | "stories_failed"
  | "still_red"
  | "hook_failed"
  | "not_published"
  // needs_attention
  | "red_base"
  | "setup_failed"
  | "not_signed_in"
  | "infrastructure"
  | "stories_held"
  // waiting
  | "no_worker"
  | "quota"
  | "budget_reserved"
  | "backoff";

export type IterationOutcome =
  | "claimed"
  | "unfinished"
  /** It ended with a question, which costs the story no iteration. */
  | "asked"
  /** A standing story's step ended, and the workflow goes on. */
  | "routed"
  | "reviewed"
  | "error"
  | "timeout"
  | "idle"
  | "cancelled"
  /** Not the agent's doing, so it costs the story no iteration. */
  | "fault";

export type Proof = "verified" | "unverified";

export const ENDED_STATUSES = ["completed", "failed", "stopped"] as const satisfies RunStatus[];

export function hasEnded(status: RunStatus): boolean {
  return ENDED_STATUSES.some((ended) => ended === status);
}

/** Nothing more happens in this status until a person acts. */
export function isAtRest(status: RunStatus): boolean {
  return hasEnded(status) || status === "paused" || status === "needs_attention";
}

export function isLimit(code: ReasonCode | null): boolean {
  return LIMIT_REASONS.some((limit) => limit === code);
}

/** A run may complete with a story in this status. */
export function isSettled(status: StoryStatus): boolean {
  return status === "done" || status === "skipped";
}

/** Work that waits to be approved or rejected. */
export function isHeldChange(
  hold: Hold | null,
): hold is Extract<Hold, { kind: "weakens_proof" | "no_verdict" | "approval" }> {
  return hold?.kind === "weakens_proof" || hold?.kind === "no_verdict" || hold?.kind === "approval";
}
