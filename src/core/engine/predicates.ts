import { checkName } from "../check-name";
import type { Check } from "../checks";
import type { StoryCounts } from "../statuses";
import { isReviewStep } from "../workflow/schema";
import type { ActiveJob, RunState, StoryState } from "./state";

export function parallelOf(run: RunState): number {
  return run.settings.parallel ?? 1;
}

/** A test of a project has no stories. It checks its base, and ends. */
export function isTest({ stories }: { stories: readonly unknown[] }): boolean {
  return stories.length === 0;
}

/** Not even checks and landings go on. */
export function isHalted({ intent, ending }: RunState): boolean {
  if (intent === "abort" || ending?.cutShort) return true;
  return ending?.code === "infrastructure" || ending?.code === "time_limit";
}

/** An iteration that counts against the limits: any but a review. */
export function isWorkJob(run: RunState, job: ActiveJob): boolean {
  return job.kind === "iteration" && !isReviewStep(run.workflow, job.step);
}

export function hasIteration(run: RunState, storyKey: string): boolean {
  return run.jobs.some((job) => job.kind === "iteration" && job.storyKey === storyKey);
}

/** The project's checks, then the story's own, by name. A story cannot replace one of the project's. */
export function checksFor(run: RunState, story: StoryState | null): Map<string, Check> {
  const checks = new Map((run.settings.checks ?? []).map((check) => [checkName(check), check]));
  for (const check of story?.definition.checks ?? []) {
    const name = checkName(check);
    if (JSON.stringify(checks.get(name)) === JSON.stringify(check)) continue;
    checks.set(checks.has(name) ? `${name} (${story?.key})` : name, check);
  }
  return checks;
}

export function countStories(stories: readonly StoryState[]): StoryCounts {
  const counts = {
    pending: 0,
    running: 0,
    checking: 0,
    needs_attention: 0,
    done: 0,
    failed: 0,
    blocked: 0,
    skipped: 0,
  };
  for (const { status } of stories) counts[status]++;
  return counts;
}

/** How many of these stories will run one after another: the rounds that the slots need, or the longest chain. */
export function roundsFor(run: RunState, open: readonly Pick<StoryState, "chain">[]): number {
  return open.reduce((most, { chain }) => Math.max(most, chain), Math.ceil(open.length / parallelOf(run)));
}
