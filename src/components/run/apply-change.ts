import type { RunChange } from "@/protocol/realtime";
import type { RunDetail } from "@/protocol/views";

/** Applies the changes that follow on from `detail` without a gap. Stories that did not change keep their identity. */
export function applyChanges(detail: RunDetail, changes: readonly RunChange[]): RunDetail {
  let { run, queue } = detail;
  const changed = new Map<string, RunChange["stories"][number]>();
  for (const change of changes) {
    if (change.run.version !== run.version + 1) continue;
    ({ run, queue } = change);
    for (const story of change.stories) changed.set(story.key, story);
  }
  if (run === detail.run) return detail;
  if (changed.size === 0) return { ...detail, run, queue };
  const stories = detail.stories.map((story) => {
    const newer = changed.get(story.key);
    changed.delete(story.key);
    return newer ?? story;
  });
  return { ...detail, run, queue, stories: [...stories, ...changed.values()].sort((a, b) => a.position - b.position) };
}
