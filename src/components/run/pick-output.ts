import { hasFailed } from "@/components/story/job-look";
import type { RunDetail, StoryView } from "@/protocol/views";
import type { JobEvidence } from "@/server/evidence/job-evidence";

/** Stays with a story while it is worked on, then moves to one that is. At rest: the one that most needs a look. */
export function pickWatched({ run, stories }: RunDetail, previous: string | null): string | null {
  const busy = run.jobs.filter(({ storyKey, startedAt }) => storyKey !== null && startedAt !== null);
  if (run.jobs.some(({ storyKey }) => storyKey !== null && storyKey === previous)) return previous;
  const active = busy.find(({ kind }) => kind === "iteration") ?? busy[0];
  if (active) return active.storyKey;
  const started = stories.filter(({ startedAt }) => startedAt !== null);
  const stuck =
    run.jobs.length > 0 ? [] : started.filter(({ status }) => status === "needs_attention" || status === "failed");
  if (stuck.length > 0 && !stuck.some(({ key }) => key === previous)) return stuck[0]?.key ?? null;
  const lastTouched = (story: StoryView | undefined) => story?.endedAt ?? story?.startedAt ?? 0;
  const latest = started.reduce((best, story) => (lastTouched(story) > lastTouched(best) ? story : best), started[0]);
  return previous ?? latest?.key ?? null;
}

/** The story that the address names, else the watched one. A job without a story is a check of the run's base. */
export function pickShown(url: URLSearchParams, watchedKey: string | null): string | null {
  return url.get("story") ?? (url.has("job") ? null : watchedKey);
}

export const hasStarted = ({ startedAt }: JobEvidence) => startedAt !== null;

/** The job that the address names, else the checks that the work has just failed, else the latest iteration. */
export function pickJob(url: URLSearchParams, all: JobEvidence[]): JobEvidence | undefined {
  const jobs = all.filter(hasStarted);
  const named = jobs.find(({ id }) => id === url.get("job"));
  if (named) return named;
  const last = jobs.at(-1);
  if (last?.checks.some((check) => hasFailed(check) && !check.advisory)) return last;
  return jobs.findLast(({ iteration }) => iteration) ?? last;
}
