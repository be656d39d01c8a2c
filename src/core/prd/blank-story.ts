import type { PrdStory } from "./types";

/** An open story with nothing in it but these fields. */
export function blankStory(fields: Partial<PrdStory> = {}): PrdStory {
  return {
    ...{ id: "", title: "", description: "", acceptanceCriteria: [], priority: 0, passes: false },
    ...{ dependsOn: [], notes: "", labels: [], checks: [] },
    ...fields,
  };
}
