import { type Check, checkSchema } from "../checks";
import { explainRefusal, type Located, Refusal } from "./draft";
import { resolveDependencies } from "./graph";
import { readDraft } from "./read";
import type { Prd, PrdFile } from "./types";

/** Reads a PRD, or throws a UserError that names the file, the line, the column and the cause. */
export function parsePrd(file: PrdFile): Prd {
  return explainRefusal(file, () => {
    const { name, description, branchName, stories } = readDraft(file);
    const dependencies = resolveDependencies(stories, file.text);
    const lastPriority = Math.max(0, ...stories.map((story) => story.priority ?? 0)) + 1;
    return {
      name: name || (/([^/\\]+?)(\.\w+)?$/.exec(file.path)?.[1] ?? "prd"),
      description,
      branchName: branchName || null,
      stories: stories.map((story) => ({
        id: story.id,
        title: story.title,
        description: story.description,
        acceptanceCriteria: story.acceptanceCriteria,
        priority: story.priority ?? lastPriority,
        passes: story.passes,
        dependsOn: (dependencies.get(story) ?? []).map(({ id }) => id),
        notes: story.notes,
        labels: story.labels,
        checks: story.checks.map((check) => parseCheck(check, story.id)),
      })),
    };
  });
}

function parseCheck({ value, offset }: Located<unknown>, storyId: string): Check {
  const result = checkSchema.safeParse(typeof value === "string" ? { command: value } : value);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Refusal(offset, `A check of ${storyId} is not valid: ${causes.join("; ")}`);
}
