import { dependentsByKey } from "./graph";
import { byUrgency } from "./schedule";
import type { RunState, StoryState } from "./state";

/** The order in which the stories would start one at a time, those already done first. */
export function plannedOrder(run: RunState): StoryState[] {
  const compare = byUrgency(run);
  const dependents = dependentsByKey(run.stories);
  const order = run.stories.filter(({ status }) => status === "done");
  const done = new Set(order.map(({ key }) => key));
  const open = run.stories.filter(({ key }) => !done.has(key));
  const waitingFor = new Map(
    open.map(({ key, definition }) => [key, definition.dependsOn.filter((id) => !done.has(id)).length]),
  );
  // Kept sorted with the most urgent last.
  const ready = open.filter(({ key }) => waitingFor.get(key) === 0).sort((a, b) => compare(b, a));
  for (let next = ready.pop(); next; next = ready.pop()) {
    order.push(next);
    for (const story of dependents.get(next.key) ?? []) {
      const left = (waitingFor.get(story.key) ?? 0) - 1;
      waitingFor.set(story.key, left);
      if (left === 0) ready.splice(ready.findLastIndex((other) => compare(other, story) > 0) + 1, 0, story);
    }
  }
  return order;
}
