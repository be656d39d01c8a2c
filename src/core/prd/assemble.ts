import type { Check } from "../checks";
import type { Draft, DraftStory } from "./draft";
import { resolveDependencies } from "./graph";
import type { Prd, PrdFile } from "./types";

/** What all formats share: the graph, the order and the name. Throws a Refusal. */
export function assemble(
  file: PrdFile,
  { name, description, branchName, stories }: Draft,
  checksOf: (story: DraftStory) => Check[],
): Prd {
  const dependencies = resolveDependencies(stories, file.text);
  const priorityOf = prioritise(stories);
  return {
    name: name || (/([^/\\]+?)(\.\w+)?$/.exec(file.path)?.[1] ?? "prd"),
    description,
    branchName: branchName || null,
    stories: stories.map((story) => ({
      id: story.id,
      title: story.title,
      description: story.description,
      acceptanceCriteria: story.acceptanceCriteria,
      priority: priorityOf(story),
      passes: story.passes,
      dependsOn: (dependencies.get(story) ?? []).map(({ id }) => id),
      notes: story.notes,
      labels: [...new Set(story.labels)],
      checks: checksOf(story),
    })),
  };
}

/** The file's own numbers where they can stand. Ranks, where there are fractions, huge numbers or phases. */
function prioritise(stories: DraftStory[]): (story: DraftStory) => number {
  const last = Math.max(0, ...stories.map((story) => story.priority ?? 0)) + 1;
  const own = (story: DraftStory) => story.priority ?? last;
  const sorted = stories.toSorted((a, b) => a.stage - b.stage || own(a) - own(b));
  const ranks = new Map<DraftStory, number>();
  let [rank, canStand] = [0, true];
  sorted.forEach((story, index) => {
    const previous = sorted[index - 1];
    if (!previous || previous.stage !== story.stage || own(previous) !== own(story)) rank++;
    ranks.set(story, rank);
    canStand &&= Number.isInteger(own(story)) && Math.abs(own(story)) < 1e9 && own(previous ?? story) <= own(story);
  });
  return canStand ? own : (story) => ranks.get(story) ?? rank;
}
