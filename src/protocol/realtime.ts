import type { ActivityEntry, CandidateView, LogLine, RunSummary, StoryView } from "./views";

/** One committed change of a run. If `run.version` is not the last one seen plus one, fetch the run again. */
export interface RunChange {
  run: RunSummary;
  /** Only those that changed, or are new. */
  stories: StoryView[];
  queue: CandidateView[];
  activity: ActivityEntry[];
  settingsChanged: boolean;
}

/** Lines are addressed by number, so a client that missed some fetches just those. */
export interface LogGrowth {
  jobId: string;
  /** The log's length now. */
  lineCount: number;
  /** The last lines of the log. Fewer than were added, or none, when that was a lot or the client is behind. */
  tail: LogLine[];
}

export interface ServerEvents {
  "run:changed": (change: RunChange) => void;
  "log:grew": (growth: LogGrowth) => void;
  /** Something other than a run changed: fetch it again. The last two are about this socket's own person. */
  changed: (
    topic:
      | "projects"
      | "prds"
      | "pulls"
      | "triggers"
      | "deliveries"
      | "workers"
      | "agents"
      | "settings"
      | "people"
      | "access"
      | "access-lost",
  ) => void;
}

/** A socket signs in with the session cookie, or with `auth: { token }`. Subscribe again after each connect, then fetch. */
export interface ClientEvents {
  /** One run, or with null all of them and the `changed` topics. */
  "runs:watch": (runId: string | null, acknowledge: () => void) => void;
  "log:watch": (jobId: string, acknowledge: () => void) => void;
  "log:unwatch": (jobId: string) => void;
}
