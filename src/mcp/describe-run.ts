import { checkName } from "@/core/check-name";
import type { RunDetail, RunSummary } from "@/protocol/views";

export function summarise({
  id,
  name,
  projectName,
  status,
  reason,
  branch,
  iterations,
  costUsd,
  storyCounts,
}: RunSummary) {
  return { id, name, project: projectName, status, reason, branch, iterations, costUsd, storyCounts };
}

export function describe({ run, settings, stories, notices }: RunDetail) {
  return {
    ...summarise(run),
    setup: settings.setup,
    checks: settings.checks?.map(checkName),
    notices,
    stories: stories.map(({ key, title, status, detail, hold, iterations, commit, proof }) => ({
      ...{ id: key, title, status, detail, hold },
      ...{ iterations, commit, proof },
    })),
  };
}
