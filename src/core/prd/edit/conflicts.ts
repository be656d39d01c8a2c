import { byId, differingFields, FIELD_NAMES } from "../compare";
import type { PrdStory } from "../types";
import type { StoryChange } from "./changes";

/**
 * What `changes`, made while looking at `base`, would overwrite of what has happened since. Changes to other stories,
 * or to other fields of the same one, go together.
 */
export function findConflicts(base: PrdStory[], latest: PrdStory[], changes: StoryChange[]): string[] {
  const [seen, now] = [byId(base), byId(latest)];
  return changes.flatMap((change) => {
    if (change.type === "add") return [];
    const [before, after] = [seen.get(change.id), now.get(change.id)];
    if (!before) return [];
    if (!after) return [`${change.id} was deleted`];
    const meanwhile = differingFields(before, after);
    if (change.type === "update") {
      const mine = differingFields(after, { ...after, ...change.fields });
      return meanwhile
        .filter((field) => field !== "passes" && change.fields[field] !== undefined && mine.includes(field))
        .map((field) => `the ${FIELD_NAMES[field]} of ${change.id} was changed`);
    }
    const isRewritten = meanwhile.some((field) => field !== "passes" && field !== "priority");
    return isRewritten && (change.type === "delete" || change.type === "done") ? [`${change.id} was changed`] : [];
  });
}
