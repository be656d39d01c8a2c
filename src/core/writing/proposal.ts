import { UserError } from "../errors";
import { differingFields } from "../prd/compare";
import type { StoryChange } from "../prd/edit/changes";
import { parsePrd } from "../prd/parse";
import type { Prd, PrdStory } from "../prd/types";
import { applyParallel, type Finding } from "./parallel";
import { applySplit } from "./split";

/** What accepting a draft would do. */
export type Proposal =
  | { kind: "prd"; prd: Prd }
  | { kind: "parallel"; stories: PrdStory[]; changes: StoryChange[]; findings: Finding[] }
  | { kind: "split"; stories: PrdStory[]; changes: StoryChange[]; parts: string[] };

/** A project's own skill may ask for JSON. */
export function draftFile(draft: string) {
  return { path: draft.startsWith("{") ? "draft.json" : "draft.md", text: `${draft}\n` };
}

export function proposePrd(draft: string): Proposal {
  const prd = parsePrd(draftFile(draft));
  if (prd.stories.length === 0) throw new UserError("bad_input", "The draft has no stories yet.");
  return { kind: "prd", prd };
}

function updates(before: PrdStory[], after: PrdStory[]): StoryChange[] {
  const known = new Map(before.map((story) => [story.id, story]));
  return after.flatMap((story) => {
    const fields = differingFields(known.get(story.id) ?? story, story).map((field) => [field, story[field]]);
    return fields.length > 0 ? { type: "update", id: story.id, fields: Object.fromEntries(fields) } : [];
  });
}

export function proposeParallel(before: PrdStory[], draft: string): Proposal {
  const { stories, findings } = applyParallel(before, draft);
  return { kind: "parallel", stories, findings, changes: updates(before, stories) };
}

export function proposeSplit(before: PrdStory[], id: string, draft: string): Proposal {
  const { stories, parts } = applySplit(before, id, draft);
  const added = stories
    .filter((story) => parts.includes(story.id))
    .flatMap(({ passes, priority, ...story }): StoryChange[] => [
      { type: "add", story },
      { type: "move", id: story.id, before: id },
    ]);
  return { kind: "split", stories, parts, changes: [...added, ...updates(before, stories), { type: "delete", id }] };
}
