import type { StoryFields } from "@/core/prd/edit/changes";
import type { PrdStory } from "@/core/prd/types";
import { oneLine } from "@/core/text";
import { splitList } from "@/lib/form";

/** A story as the text of its form's boxes. */
export function toForm(story: PrdStory) {
  return {
    title: story.title,
    description: story.description,
    acceptanceCriteria: story.acceptanceCriteria.map(oneLine).join("\n"),
    priority: story.id ? String(story.priority) : "",
    dependsOn: story.dependsOn.join(", "),
    labels: story.labels.join(", "),
    checks: story.checks.map(({ command }) => oneLine(command)).join("\n"),
    notes: story.notes,
  };
}
export type StoryForm = ReturnType<typeof toForm>;

/** Only what the person has changed, so that someone else's change to another field stands. */
export function changedFields(story: PrdStory, form: StoryForm): StoryFields {
  const fields: StoryFields = {
    ...form,
    acceptanceCriteria: splitList(form.acceptanceCriteria, "\n"),
    priority: form.priority ? Number(form.priority) : undefined,
    dependsOn: splitList(form.dependsOn, ","),
    labels: splitList(form.labels, ","),
    checks: splitList(form.checks, "\n").map(
      (command) => story.checks.find((check) => oneLine(check.command) === command) ?? { command },
    ),
  };
  const before = toForm(story);
  return Object.fromEntries(
    Object.entries(fields).filter(([name]) => form[name as keyof StoryForm] !== before[name as keyof StoryForm]),
  );
}
