import type { EventEmitter } from "node:events";
import type { Effect } from "@/core/engine/events";
import type { RunState } from "@/core/engine/state";
import type { LogChunk } from "@/protocol/log";
import type { RunChange, ServerEvents } from "@/protocol/realtime";

export interface StoredChange {
  before: RunState;
  after: RunState;
  effects: Effect[];
}

/** News inside the server process, sent after the commit. */
export type Bus = EventEmitter<{
  run: [RunChange];
  stored: [StoredChange];
  log: [jobId: string, chunks: LogChunk[]];
  /** What a person may do has changed. Whoever must follow hands `waitFor` the work of doing so. */
  access: [userId: string, waitFor: (work: Promise<unknown>) => void];
  /** The run's pull request is new, or the forge has news of it. */
  pullRequestDue: [projectId: string, runId: string];
  changed: Parameters<ServerEvents["changed"]>;
}>;
