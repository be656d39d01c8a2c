import type { AgentFailure } from "../agents/events";
import type { JobNeeds } from "../fleet/needs";
import type { MonthlyBudget } from "../money/ledger";
import type { Reported } from "../money/spend";
import type { LookedUp } from "../profiles/look-up";
import type { Choice } from "../profiles/route";
import type { CoolDown } from "../quota/cool-downs";
import type { AdjustableSettings } from "../settings";
import type { IterationOutcome } from "../statuses";
import type { Emitted } from "../workflow/events";
import type { Files } from "../workflow/guards";
import type { ForgeWork } from "./forge-work";
import type { PrdEdited } from "./prd-edits";
import type { Published } from "./publishing";
import type { ActiveJob, Candidate, Verdict, Work } from "./state";
import type { Intake } from "./walk";

/** What the hub found in an iteration's last snapshot. */
export interface Snapshot {
  work: Work;
  /** Whether this iteration changed anything, as against earlier ones. */
  progressed: boolean;
  markedPassing: boolean;
  learnings: string | null;
  /** Files that still hold conflict markers. */
  markers: string[];
  /** The text of the stop file, if the agent wrote it. */
  stop?: string | null;
}

export type FaultCode =
  "sandbox" | "agent_missing" | "not_signed_in" | "setup" | "hook" | "workspace" | "interrupted" | "cancelled";

export interface IterationEnded extends Reported {
  type: "iterationEnded";
  jobId: string;
  end: "exited" | "lingered" | "halted" | "timeout" | "idle" | "cancelled";
  exitCode: number | null;
  promised: boolean;
  finalMessage: string;
  stderrTail: string;
  /** Which limit of the sandbox it went over. */
  limit?: string | null;
  failure: AgentFailure | null;
  snapshot: Snapshot | null;
  /** For a standing story: what the agent emitted, and the files that its step's guards look at. */
  events?: Emitted[];
  files?: Files;
}

export type JobEvent =
  /** `conflicts`: files in which the story's work and the run's head do not merge. */
  | { type: "claimed"; jobId: string; conflicts: string[]; intake?: Intake | null }
  | IterationEnded
  | { type: "checksEnded"; jobId: string; results: NonNullable<Candidate["results"]> }
  | {
      type: "faulted";
      jobId: string;
      code: FaultCode;
      message: string;
      snapshot: Snapshot | null;
      spending?: Reported;
    };

export type BuildEvent =
  | { type: "built"; storyKey: string; commit: string; changedFiles: string[] }
  | { type: "clashed"; storyKey: string }
  /** The change may not land whatever the checks say, as when it holds a secret. */
  | { type: "refused"; storyKey: string; summary: string }
  | { type: "buildFailed"; storyKey: string; message: string };

export type RunControl =
  | { type: "pause" }
  | { type: "stop" }
  | { type: "abort" }
  | { type: "resume" }
  | { type: "allow"; host: string }
  | { type: "adjust"; settings: AdjustableSettings };

export type StoryControl =
  | { type: "retry"; storyKey: string; note?: string }
  | { type: "answer"; storyKey: string; question?: number; text: string; files: string[] }
  | { type: "acceptDraft"; storyKey: string; prdId: string }
  | { type: "skip"; storyKey: string }
  | { type: "markDone"; storyKey: string }
  | { type: "approve"; storyKey: string; commit?: string }
  | { type: "reject"; storyKey: string; note?: string }
  | { type: "takeover"; storyKey: string }
  | { type: "handback"; storyKey: string; work: Work; to: "checks" | "agent"; note?: string };

export type StepControl =
  | { type: "chooseRoute"; storyKey: string; route: string }
  | { type: "applyChecklists"; storyKey: string; names: string[] };

export type AddedWork =
  | { type: "revert"; storyKey: string; work: Work; redo: boolean }
  | { type: "followUp"; storyKey?: string; text: string };

export type Steering =
  { type: "steer"; text: string; storyKey: string | null; interrupts: boolean } | { type: "withdrawNote"; id: number };

export type RunEvent =
  /** Time has passed, or workers have come or gone. */
  | { type: "tick" }
  /** The server was down from `since` until now. */
  | { type: "restarted"; since: number }
  | JobEvent
  | BuildEvent
  | RunControl
  | Steering
  | StoryControl
  | StepControl
  | PrdEdited
  | Published
  | ForgeWork
  | AddedWork;

/** What the engine may know of the world besides the event. */
export interface World {
  now: number;
  /** Who caused the event. */
  actorName: string;
  /** Why no worker can take such a job, in a sentence. Null if one can, now or once it has a free slot. */
  whyNoWorker(needs: JobNeeds): string | null;
  /** The agent, model and payer that a choice means for this run. */
  lookUp(choice: Choice): LookedUp;
  /** By a payer's key. A limit that an event reports is in here before the event is applied. */
  coolDown(key: string): CoolDown | null;
  monthlyBudget: MonthlyBudget | null;
}

export type Effect =
  | { type: "enqueue"; job: ActiveJob }
  /** A job that no worker has claimed is no longer wanted. */
  | { type: "withdraw"; job: ActiveJob }
  | { type: "cancel"; jobId: string }
  | { type: "judged"; jobId: string; outcome: IterationOutcome; summary: string; verdicts: Verdict[] | null }
  /** An entry for the audit history, in the name of whoever caused the event, or else of the system. */
  | {
      type: "record";
      by: "actor" | "system";
      action: string;
      summary: string;
      storyKey: string | null;
      data?: Record<string, string | null>;
    };
