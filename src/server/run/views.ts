import { countedIterations } from "@/core/engine/limits";
import { hasFailed } from "@/core/engine/merge-queue";
import type { Bookkeeping, StoryState } from "@/core/engine/state";
import type { Route } from "@/core/profiles/route";
import type { ReasonCode, RunStatus, StoryCounts } from "@/core/statuses";
import type { CandidateView, RouteView, RunSummary, StoryView } from "@/protocol/views";
import type { Run, Story } from "../database/generated/client";
import { fromJson, toStoryState } from "../engine/rows";

export const runSummaryInclude = { project: { select: { name: true } } } as const;
/** Large columns that a summary does without. */
export const runSummaryOmit = {
  workflow: true,
  settings: true,
  settingSources: true,
  sealedVariables: true,
  sealedFiles: true,
} as const;

function viewRoute({ payer, ...route }: Route): RouteView {
  return { ...route, payer: payer.label, billing: payer.billing };
}

export function toRunSummary(row: Omit<Run, keyof typeof runSummaryOmit> & { project: { name: string } }): RunSummary {
  const engine = fromJson<Bookkeeping>(row.engine);
  return {
    id: row.id,
    version: row.version,
    name: row.name,
    projectId: row.projectId,
    projectName: row.project.name,
    isHidden: row.isHidden,
    status: row.status as RunStatus,
    intent: engine.intent,
    reasonCode: row.reasonCode as ReasonCode | null,
    reason: row.reason,
    waitingUntil:
      row.status === "waiting" ? ((engine.holdOff?.reason ? engine.holdOff : engine.heldBack)?.until ?? null) : null,
    branch: row.branch,
    baseCommit: row.baseCommit,
    head: row.head,
    agent: row.agent,
    model: row.model,
    iterations: row.iterations,
    countedIterations: countedIterations({ ...row, chatTurns: engine.chatTurns }),
    costUsd: row.costUsd,
    spend: engine.spend,
    route: engine.route && viewRoute(engine.route),
    workMs: engine.workMs,
    workingSince: engine.workingSince,
    storyCounts: fromJson<StoryCounts>(row.storyCounts),
    unverified: engine.unverified,
    hasNotes: engine.steering.length > 0,
    jobs: engine.jobs.map(({ id, kind, storyKey, step, startedAt }) => ({ id, kind, storyKey, step, startedAt })),
    estimatedEndAt: engine.estimatedEndAt,
    startedBy: row.startedByName,
    createdAt: row.createdAt.getTime(),
    endedAt: row.endedAt?.getTime() ?? null,
  };
}

export function viewStory(story: StoryState): StoryView {
  const { key, position, status, detail, hold, iterations, costUsd, commit, proof, work, startedAt, endedAt } = story;
  const { title, prdPath, priority, dependsOn, labels } = story.definition;
  return {
    ...{ key, title, prdPath, position, priority, dependsOn, labels },
    ...{ status, detail, hold, iterations, costUsd, commit, proof, startedAt, endedAt },
    messageCount: story.conversation.messages.length,
    spend: story.spend,
    step: story.step,
    work: work && { base: work.base, commit: work.commit },
  };
}

export function toStoryView(row: Story): StoryView {
  return viewStory(toStoryState(row));
}

export function viewQueue(run: Bookkeeping): CandidateView[] {
  return run.queue.map((candidate) => {
    const { storyKey, commit, jobId, results } = candidate;
    const started = run.jobs.some((job) => job.id === jobId && job.startedAt !== null);
    const verdict = hasFailed(run, candidate) ? "failed" : "passed";
    return { storyKey, commit, jobId, state: results ? verdict : started ? "checking" : "waiting" };
  });
}
