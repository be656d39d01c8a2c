import type { ActiveJob, RunState } from "../engine/state";

/** What a worker must have to take a job. Jobs with equal needs share a queue. */
export interface JobNeeds {
  /** Null for checks. */
  agent: string | null;
  labels: string[];
  sandbox: boolean;
  /** The one worker that will do, as when the job uses that machine's own login. */
  workerId: string | null;
}

export interface ProjectNeeds extends JobNeeds {
  /** Null: any project that no worker is limited to. */
  projectId: string | null;
}

export function needsOf(run: RunState, { route }: Pick<ActiveJob, "route">): JobNeeds {
  const { workerLabels: labels, sandbox } = run.settings;
  return { agent: route?.agent ?? null, labels, sandbox, workerId: route?.payer.workerId ?? null };
}
