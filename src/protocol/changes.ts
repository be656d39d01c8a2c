import { UserError } from "@/core/errors";
import type { RunDetail } from "./views";

/** The commits around what a run has landed, or around a story's work. Null for a story without any. */
export function rangeOfChanges(
  { run, stories }: RunDetail,
  key: string | undefined,
): { from?: string; to: string } | null {
  if (key === undefined) return { from: run.baseCommit, to: run.head };
  const story = stories.find((each) => each.key === key);
  if (!story) throw new UserError("not_found", `This run has no story ${key}.`);
  if (story.work) return { from: story.work.base, to: story.work.commit };
  return story.commit ? { to: story.commit } : null;
}
