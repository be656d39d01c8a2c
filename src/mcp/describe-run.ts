import { checkName } from "@/core/check-name";
import type { RunDetail, RunSummary } from "@/protocol/views";

export function summarise(run: RunSummary) {
  const { id, name, projectName: project, status, reason, branch, iterations, costUsd } = run;
  const storyCounts = Object.fromEntries(Object.entries(run.storyCounts).filter(([, count]) => count > 0));
  return { id, name, project, status, reason, branch, iterations, costUsd, storyCounts };
}

export function describe({ run, settings, stories, notices }: RunDetail) {
  return {
    ...summarise(run),
    setup: settings.setup,
    checks: settings.checks?.map(checkName),
    notices,
    now: run.jobs.map(({ storyKey, kind, step, startedAt }) => ({
      story: storyKey,
      doing: step ?? kind,
      seconds: startedAt === null ? null : Math.round((Date.now() - startedAt) / 1_000),
    })),
    stories: stories.map(({ key, title, status, detail, hold, iterations, commit, proof }) => ({
      ...{ id: key, title, status, detail, hold },
      ...{ iterations, commit, proof },
    })),
  };
}
