/** "pending": not opened yet. "superseded": a later run has the branch, or the project has another forge. */
export type PullState = "pending" | "open" | "merged" | "closed" | "superseded";
export const LIVE_STATES = ["pending", "open"] as const satisfies PullState[];

export type CiState = "passed" | "pending" | "failed";

export interface PullRequestView {
  state: PullState;
  number: number | null;
  url: string | null;
  base: string;
  isDraft: boolean;
  /** The run branch's commit at the forge, and what its CI says of that. */
  pushed: string | null;
  ci: CiState | null;
  /** Why it is not up to date. */
  trouble: string | null;
}

const CI_WORDS = { passed: "CI passed", pending: "CI is running", failed: "CI failed" };

/** Such as "draft, CI failed". */
export function describePullState({ state, isDraft, ci }: PullRequestView): string {
  if (state === "pending") return "not opened yet";
  if (state === "superseded") return "no longer follows this run";
  if (state !== "open") return state;
  return [isDraft ? "draft" : "open", ci && CI_WORDS[ci]].filter(Boolean).join(", ");
}

export function overallCi(results: { state: CiState }[]): CiState | null {
  return (
    (["failed", "pending", "passed"] as const).find((state) => results.some((each) => each.state === state)) ?? null
  );
}
