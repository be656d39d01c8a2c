import type { CheckResult } from "../checks";
import type { Conversation, Question, WritingTask } from "../conversation/types";
import type { Spend } from "../money/spend";
import type { PrdStory } from "../prd/types";
import type { Route } from "../profiles/route";
import type { Settings } from "../settings";
import type { Proof, ReasonCode, RunIntent, RunStatus, StoryStatus } from "../statuses";
import type { SteeringNote } from "../steering/notes";
import type { Workflow } from "../workflow/schema";
import type { Incoming } from "./forge-work";
import type { Walk } from "./walk";

/** Why a story waits for a person. */
export type Hold =
  /** Approve lands it through the checks; reject sends it back. */
  | { kind: "weakens_proof"; findings: string[] }
  /** A review gave no usable verdict. Approve and reject work as above. */
  | { kind: "no_verdict"; unchanged: boolean }
  /** The agent has asked, or it is the person's turn in an interactive step. */
  | ({ kind: "question" } & Question)
  /** The run asks for it. Approving a claim sends it to the checks; approving other work, to its next iteration. */
  | { kind: "approval"; of: "claim" | "iteration" }
  /** A person has it, until they hand it back or retry it. */
  | { kind: "takeover"; by: string };

export interface Verdict {
  criterion: string;
  met: boolean;
  evidence: string;
}

/** `id` is the PRD's own; `dependsOn` holds keys, and only of stories in this run. */
export interface StoryDefinition extends PrdStory {
  /** Null for a story that a person added to the run. */
  prdPath: string | null;
  /** The story that this one takes back, and whether that is then done again. */
  reverts?: { key: string; redo: boolean };
  /** The commits from the forge that this story takes in. */
  merges?: Incoming;
  /** It is there to land edits of the PRD that no other story took along, or could. */
  carriesEdits?: boolean;
  /** The keys of the review comments or CI results that this story answers. */
  answers?: string[];
  /** Set for the one story of a chat about a PRD. */
  writing?: WritingTask;
}

/** What a story has changed so far: the difference from `base`, a commit of the run branch, to `commit`. */
export interface Work {
  base: string;
  commit: string;
  /** The changed files, less those that the product owns, as a digest. Null: there are none. */
  digest: string | null;
  /** How it weakens the checks. */
  findings: string[];
}

/** What went wrong last, for the next prompt. */
export interface Failure {
  kind: "unfinished" | "error" | "checks" | "conflict" | "review" | "rejected" | "interrupted";
  summary: string;
  evidence: string;
}

export interface StoryProgress {
  status: StoryStatus;
  /** The workflow step of its next or current iteration. */
  step: string;
  detail: string | null;
  hold: Hold | null;
  iterations: number;
  /** Iterations used before a person last gave it a fresh allowance. */
  forgiven: number;
  /** Failed attempts, which move it up a ladder of profiles. */
  failures: number;
  costUsd: number | null;
  spend: Spend;
  work: Work | null;
  /** The agent and model of its last working iteration, which a ladder or a fallback may have changed. */
  workedBy?: string;
  failure: Failure | null;
  /** The last failure with times, paths and numbers removed, and how often running it has come. */
  streak: { fingerprint: string; count: number } | null;
  /** Its last iteration changed nothing, so a failure of it repeats the one before. */
  stalled: boolean;
  /** From a person, for every later prompt of this story. */
  notes: string[];
  conversation: Conversation;
  /** Set in a run without a PRD. */
  walk: Walk | null;
  /** Not yet in the progress file. */
  learnings: string[];
  /** The agent's last word on it, for the prompts of its dependents. */
  outcome: string | null;
  /** Digests of the work that a reviewer and a person accepted; "" stands for no change. */
  reviewed: string | null;
  approved: string | null;
  /** Files that were in conflict at some time. Any makes the hub look for leftover markers. */
  conflicted: string[];
  /** The run's head when it was last sent to resolve a conflict. */
  conflictHead: string | null;
  /** The queued candidate on top of which it did not merge. That counts once the candidate has landed. */
  clashesWith: string | null;
  commit: string | null;
  proof: Proof | null;
  startedAt: number | null;
  endedAt: number | null;
}

export interface StoryState extends StoryProgress {
  key: string;
  position: number;
  definition: StoryDefinition;
  /** Stories in the longest chain that starts with this one. */
  chain: number;
}

export interface ActiveJob {
  id: string;
  kind: "iteration" | "checks";
  storyKey: string | null;
  step: string | null;
  /** The commit under check, and the names of the checks. */
  commit: string | null;
  checks: string[];
  /** For an iteration: who runs it, and the money that is set aside for it. */
  route?: Route;
  reservedUsd?: number;
  createdAt: number;
  startedAt: number | null;
  /** Told to stop. Its story stays put until the worker has reported, so that the last snapshot is in. */
  cancelled: boolean;
}

export interface Candidate {
  storyKey: string;
  commit: string;
  /** The names of the checks that its change calls for. */
  checks: string[];
  jobId: string | null;
  results: Pick<CheckResult, "name" | "advisory" | "outcome" | "exitCode" | "tail">[] | null;
}

export interface Reason {
  code: ReasonCode;
  text: string;
}

/** Why a story that is ready has no iteration. */
export interface HeldBack {
  reason: Reason;
  until: number | null;
  /** No wait will end it. */
  isFinal: boolean;
  /** The keys of the cool-downs that the run waits for. */
  payers: string[];
}

/** The part of a run that only the engine reads. */
export interface Bookkeeping {
  intent: RunIntent;
  /** Why the run will stop, or needs a person, once its jobs have ended. Cut short, it checks and reviews no more. */
  ending: (Reason & { status: "stopped" | "failed" | "needs_attention"; cutShort?: boolean }) | null;
  once: boolean;
  baseChecked: boolean;
  /** Checks that have not passed yet in this run, and so do not bind. */
  redChecks: string[];
  jobs: ActiveJob[];
  queue: Candidate[];
  /** The PRDs whose latest edit the head lacks, and whether a story was added that alone lands them. */
  unlandedEdits: { paths: string[]; hasStory: boolean } | null;
  jobCount: number;
  /** Iterations that ended with a word to a person in an interactive step. The iteration limit leaves them out. */
  chatTurns: number;
  /** Infrastructure faults in a row, by story. Those of the base's checks have no story. */
  faults: { storyKey: string | null; count: number }[];
  /** No iteration starts before this time. A reason makes the run "waiting"; a plain delay has none. */
  holdOff: { until: number; reason: Reason | null } | null;
  heldBack: HeldBack | null;
  /** That of the iteration that started last. */
  route: Route | null;
  spend: Spend;
  /** Logins that were taken for a plan's, and turned out to be billed by the token. */
  meteredPayers: string[];
  /** What its dearest iteration needed. */
  dearestUsd: number;
  steering: SteeringNote[];
  noteCount: number;
  /** `hasWorked`: an iteration has started since the last closing hook. `failure` is for onFailure. */
  hooks: { started: boolean; hasWorked: boolean; failure: string | null };
  /** A head that has yet to be pushed, and why its push failed if it did. */
  unpublished: { commit: string; refusal: string | null } | null;
  workMs: number;
  workingSince: number | null;
  unverified: number;
  estimatedEndAt: number | null;
}

export interface RunState extends Bookkeeping {
  id: string;
  status: RunStatus;
  reason: Reason | null;
  settings: Settings;
  workflow: Workflow;
  head: string;
  iterations: number;
  costUsd: number | null;
  endedAt: number | null;
  /** In position order. */
  stories: readonly StoryState[];
}
