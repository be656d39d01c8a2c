import { type Check, checkSchema } from "../checks";
import type { DraftStory, Located } from "./draft";
import { resolveDependencies } from "./graph";
import { readDraft } from "./read";
import { explainRefusal, Refusal } from "./refusal";
import type { Prd, PrdFile } from "./types";

/** Reads a PRD, or throws a UserError that names the file, the line, the column and the cause. */
export function parsePrd(file: PrdFile): Prd {
  return explainRefusal(file, () => {
    const { name, description, branchName, stories } = readDraft(file);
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
        checks: story.checks.map((check) => parseCheck(check, story.id)),
      })),
    };
  });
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

function parseCheck({ value, offset }: Located<unknown>, storyId: string): Check {
  const result = checkSchema.safeParse(typeof value === "string" ? { command: value } : value);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Refusal(offset, `A check of ${storyId} is not valid: ${causes.join("; ")}`);
}
