import type { PullRequestView } from "@/core/forge/pull-request";
import { isAtRest } from "@/core/statuses";
import type { RunDetail, RunSummary } from "@/protocol/views";

export function runUrl(serverUrl: string, run: Pick<RunSummary, "id">): string {
  return `${serverUrl}/runs/${run.id}`;
}

/** Scripts depend on these names. */
export function summaryJson(run: RunSummary, serverUrl: string) {
  const hasReason = isAtRest(run.status) && run.status !== "completed";
  return {
    id: run.id,
    name: run.name,
    project: run.projectName,
    status: run.status,
    reason: hasReason ? (run.reason ?? `The run is ${run.status}.`) : null,
    reasonCode: run.reasonCode,
    waitingFor: run.status === "waiting" ? run.reason : null,
    branch: run.branch,
    baseCommit: run.baseCommit,
    head: run.head,
    agent: run.agent,
    model: run.model,
    iterations: run.iterations,
    costUsd: run.costUsd,
    spend: run.spend,
    route: run.route,
    waitingUntil: run.waitingUntil === null ? null : new Date(run.waitingUntil).toISOString(),
    storyCounts: run.storyCounts,
    unverified: run.unverified,
    createdAt: new Date(run.createdAt).toISOString(),
    url: runUrl(serverUrl, run),
  };
}

export function runJson({ run, stories, notices }: RunDetail, serverUrl: string, pullRequest?: PullRequestView | null) {
  return {
    ...summaryJson(run, serverUrl),
    notices,
    ...(pullRequest && { pullRequest }),
    stories: stories.map(({ key, title, status, iterations, commit, proof, costUsd, spend, detail, hold }) => ({
      id: key,
      title,
      status,
      iterations,
      commit,
      proof,
      costUsd,
      spend,
      detail,
      hold,
    })),
  };
}
