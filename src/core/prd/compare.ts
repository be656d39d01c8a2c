import type { PrdStory } from "./types";
import { oneLine } from "./values";

export const FIELD_NAMES = {
  title: "title",
  description: "description",
  acceptanceCriteria: "list of criteria",
  priority: "priority",
  passes: "state",
  dependsOn: "list of dependencies",
  notes: "note",
  labels: "list of labels",
  checks: "list of checks",
} as const;
export type ComparedField = keyof typeof FIELD_NAMES;

type Comparable = Omit<PrdStory, "priority"> & { priority: number | null };

export interface StoryDifference {
  id: string;
  title: string;
  kind: "added" | "changed" | "removed";
  fields: ComparedField[];
}

export function byId<Story extends { id: string }>(stories: readonly Story[]): Map<string, Story> {
  return new Map(stories.map((story) => [story.id, story]));
}

function essence(story: Comparable, field: ComparedField): unknown {
  if (field === "dependsOn" || field === "labels") return [...new Set(story[field])].sort();
  if (field === "acceptanceCriteria") return story[field].map(oneLine);
  // Postgres gives an object's keys back in an order of its own.
  return field === "checks" ? story.checks.map((check) => Object.entries(check).sort()) : story[field];
}

export function differingFields(a: Comparable, b: Comparable): ComparedField[] {
  return (Object.keys(FIELD_NAMES) as ComparedField[]).filter(
    (field) => a[field] !== b[field] && JSON.stringify(essence(a, field)) !== JSON.stringify(essence(b, field)),
  );
}

/** Stories are matched by id. */
export function compareStories(before: readonly PrdStory[], after: readonly PrdStory[]): StoryDifference[] {
  const [old, current] = [byId(before), byId(after)];
  const present = after.flatMap((story): StoryDifference[] => {
    const { id, title } = story;
    const known = old.get(id);
    if (!known) return [{ id, title, kind: "added", fields: [] }];
    const fields = differingFields(known, story);
    return fields.length > 0 ? [{ id, title, kind: "changed", fields }] : [];
  });
  const removed = before.filter(({ id }) => !current.has(id));
  return [...present, ...removed.map(({ id, title }): StoryDifference => ({ id, title, kind: "removed", fields: [] }))];
}

/** By priority, and then as the file has them. */
export function inWorkOrder<Story extends { priority: number }>(stories: readonly Story[]): Story[] {
  return stories.toSorted((a, b) => a.priority - b.priority);
}
