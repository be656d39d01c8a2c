import { UserError } from "../errors";
import { differingFields } from "../prd/compare";
import { applyChanges } from "../prd/edit/apply";
import type { StoryChange } from "../prd/edit/changes";
import { parsePrd } from "../prd/parse";
import type { Prd, PrdFile, PrdStory } from "../prd/types";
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

type Subject = PrdFile & { prd: Prd };

function canHold(file: PrdFile, changes: StoryChange[]): boolean {
  try {
    applyChanges(file, changes);
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** In a file that has no place for notes, such as a table, the likely files are shown but not written down. */
export function proposeParallel(file: Subject, draft: string) {
  const before = file.prd.stories;
  const { findings, ...noted } = applyParallel(before, draft);
  const stories = canHold(file, updates(before, noted.stories))
    ? noted.stories
    : noted.stories.map((story, index) => ({ ...story, notes: before[index]?.notes ?? "" }));
  return { kind: "parallel", stories, findings, changes: updates(before, stories) } satisfies Proposal;
}

export function proposeSplit(file: Subject, id: string, draft: string) {
  const before = file.prd.stories;
  const { stories, parts } = applySplit(before, id, draft);
  const added = stories
    .filter((story) => parts.includes(story.id))
    .flatMap(({ passes, priority, ...story }): StoryChange[] => [
      { type: "add", story },
      { type: "move", id: story.id, before: id },
    ]);
  return {
    kind: "split",
    stories,
    parts,
    changes: [...added, ...updates(before, stories), { type: "delete", id }],
  } satisfies Proposal;
}

/** Tries a change of the kind that an agent would propose, so that a form which cannot hold it is refused for free. */
export function refuseUnfitForm(file: Subject, storyId: string | undefined): void {
  const open = file.prd.stories.filter(({ passes }) => !passes);
  const chain = open.map(({ id }, index) => ({ id, dependsOn: open.slice(index - 1, index).map((last) => last.id) }));
  const parts = ["One part", "Another part"].map((title) => ({
    title,
    description: title,
    acceptanceCriteria: [title],
  }));
  const { changes } =
    storyId === undefined
      ? proposeParallel(file, JSON.stringify(chain))
      : proposeSplit(file, storyId, JSON.stringify(parts));
  applyChanges(file, changes);
}
