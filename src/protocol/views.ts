import type { Check } from "@/core/checks";
import type { Hold } from "@/core/engine/state";
import type { Forecast } from "@/core/money/forecast";
import type { Spend } from "@/core/money/spend";
import type { Billing, Route } from "@/core/profiles/route";
import type { SettingSources, Settings } from "@/core/settings";
import type { JobStatus, Proof, ReasonCode, RunIntent, RunStatus, StoryCounts, StoryStatus } from "@/core/statuses";
import type { LogStream } from "./log";

// What clients are told. Times are epoch milliseconds; a cost of null is unknown, not zero.

export interface RunSummary {
  id: string;
  /** Rises with every change, so that a late update never overwrites a newer one. */
  version: number;
  name: string;
  projectId: string;
  projectName: string;
  /** A test of a project or a chat about a PRD, which stays out of lists and notifications. */
  isHidden: boolean;
  status: RunStatus;
  intent: RunIntent;
  reasonCode: ReasonCode | null;
  reason: string | null;
  waitingUntil: number | null;
  branch: string;
  baseCommit: string;
  head: string;
  agent: string;
  model: string | null;
  iterations: number;
  /** Those that count against the limit: all but the turns of a chat. */
  countedIterations: number;
  costUsd: number | null;
  spend: Spend;
  /** Who ran the iteration that started last. */
  route: RouteView | null;
  /** Time worked so far is `workMs`, plus the time since `workingSince` if that is set. */
  workMs: number;
  workingSince: number | null;
  storyCounts: StoryCounts;
  /** Done stories that no check vouches for. */
  unverified: number;
  hasNotes: boolean;
  /** What is queued or running now. */
  jobs: ActiveJobView[];
  estimatedEndAt: number | null;
  startedBy: string;
  createdAt: number;
  endedAt: number | null;
}

export interface RouteView extends Omit<Route, "payer"> {
  payer: string;
  billing: Billing;
}

export interface ActiveJobView {
  id: string;
  kind: "iteration" | "checks";
  storyKey: string | null;
  /** An iteration's workflow step, or the name of a hook. */
  step: string | null;
  startedAt: number | null;
}

export interface StoryView {
  key: string;
  title: string;
  /** Null for a follow-up or a revert. */
  prdPath: string | null;
  position: number;
  priority: number;
  dependsOn: string[];
  labels: string[];
  status: StoryStatus;
  /** The workflow step of its next or current iteration. */
  step: string;
  /** One sentence on why it is in this status. */
  detail: string | null;
  /** Set exactly when the status is needs_attention. */
  hold: Hold | null;
  /** The length of its conversation. */
  messageCount: number;
  iterations: number;
  costUsd: number | null;
  spend: Spend;
  commit: string | null;
  proof: Proof | null;
  /** Its latest work that has not landed: `commit`, whose changes are relative to `base`. */
  work: { base: string; commit: string } | null;
  startedAt: number | null;
  endedAt: number | null;
}

/** The merge queue, next to land first. */
export interface CandidateView {
  storyKey: string;
  commit: string;
  state: "waiting" | "checking" | "passed" | "failed";
  jobId: string | null;
}

export interface RunDetail {
  run: RunSummary;
  settings: Settings;
  settingSources: SettingSources;
  notices: string[];
  /** Whoever asked may only pause or stop it, as when it has no sandbox. */
  isLocked?: true;
  workflow: { id: string; isStoryLoop: boolean };
  prds: { prdId: string; name: string; path: string }[];
  stories: StoryView[];
  queue: CandidateView[];
}

/** An entry of the audit history. */
export interface ActivityEntry {
  at: number;
  actorKind: string;
  actorName: string;
  action: string;
  summary: string;
  projectId: string | null;
  runId: string | null;
  storyKey: string | null;
}

export interface JobView {
  id: string;
  kind: "iteration" | "checks";
  storyKey: string | null;
  /** The hook that a "checks" job runs in place of checks. */
  hook: string | null;
  status: JobStatus;
  /** For an iteration that has started. The agent's name picks the parser for its log. */
  iteration: { number: number; step: string; agent: string } | null;
  workerId: string | null;
  slot: number | null;
  createdAt: number;
  startedAt: number | null;
  endedAt: number | null;
}

/** What a run would do, with nothing run. */
export interface RunPlan {
  name: string;
  branch: string;
  baseCommit: string;
  continuesBranch: boolean;
  workflow: RunDetail["workflow"];
  settings: Settings;
  settingSources: SettingSources;
  checks: Check[];
  /** In the order in which they would start, one at a time. */
  stories: { key: string; title: string; dependsOn: string[]; alreadyDone: boolean }[];
  notices: string[];
  forecast: Forecast | null;
  firstPrompt: string | null;
}

export interface LogLine {
  stream: LogStream;
  text: string;
  at: number;
}
