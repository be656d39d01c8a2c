import { UserError } from "../../errors";
import { assemble } from "../assemble";
import { byId, differingFields, FIELD_NAMES } from "../compare";
import type { Draft, DraftStory, Source } from "../draft";
import { storyFinder } from "../graph";
import { readDraft } from "../read";
import { explainRefusal, Refusal } from "../refusal";
import { checksOf } from "../story-checks";
import type { Prd, PrdFile } from "../types";
import { setPasses } from "../write-back";
import { BlockWriter } from "./block-writer";
import type { StoryChange } from "./changes";
import { JsonWriter } from "./json-writer";
import { type Planned, planChanges } from "./plan";
import { RowWriter } from "./row-writer";
import { type Field, type Splice, splice, type Writer, type Written } from "./writer";

export interface EditedPrd {
  text: string;
  prd: Prd;
}

/** The stories of one file all have the same kind of source. */
function writerFor(text: string, stories: DraftStory[]): Writer<Source> {
  const inJson = stories.filter((story): story is Written<Source & { kind: "json" }> => story.source.kind === "json");
  if (inJson.length > 0) return new JsonWriter(text, inJson);
  return stories[0]?.source.kind === "row" ? new RowWriter(text) : new BlockWriter(text);
}

function toPlanned(draft: Draft, { stories }: Prd): Planned[] {
  return stories.map((story, index) => {
    const { priority = null, stage = 0 } = draft.stories[index] ?? {};
    return { ...story, priority, stage };
  });
}

function cannotHold(file: PrdFile, what: string): UserError {
  const fix = "Edit the file's text, or export it as JSON, which holds everything.";
  return new UserError("bad_input", `${file.path} is written in a form that cannot hold ${what}. ${fix}`);
}

/** Writes the planned stories into the file, in passes that each read what the one before left. */
function write(file: PrdFile, first: Draft, before: Planned[], after: Planned[]): { text: string; draft: Draft } {
  const [old, wanted] = [byId(before), byId(after)];
  let { text } = file;
  let draft: Draft | null = first;
  let writer: Writer<Source> | null = null;
  function pass(edit: (writer: Writer<Source>, stories: DraftStory[]) => Splice[]): void {
    draft ??= readDraft({ ...file, text });
    writer ??= writerFor(text, draft.stories);
    const splices = edit(writer, draft.stories);
    if (splices.length > 0) [text, draft, writer] = [splice(text, splices), null, null];
  }

  const added = after.filter(({ id }) => !old.has(id));
  const find = storyFinder(first.stories);
  pass((writer, stories) => writer.makeRoom?.(stories, added) ?? []);
  pass((writer, stories) => {
    // Stories that take another's place go into its group.
    const last = stories.find(({ id }, index) => !wanted.has(id) && after[index] === added[0]) ?? stories.at(-1);
    return last && added.length > 0 ? writer.append(last, added) : [];
  });
  pass((writer, stories) => writer.remove(stories.filter(({ id }) => old.has(id) && !wanted.has(id))));
  pass((writer, stories) =>
    stories.flatMap((story) => {
      const target = wanted.get(story.id);
      if (!target) return [];
      const current = old.get(story.id) ?? { ...story, dependsOn: [], checks: [], labels: [] };
      const fields: Field[] = differingFields(current, target).filter((field) => field !== "passes");
      const blocks = story.blocks.flatMap(({ value }) => find(value)?.id ?? []);
      const kept = blocks.filter((id) => wanted.get(id)?.dependsOn.includes(story.id));
      if (kept.length < blocks.length) fields.push("blocks");
      return fields.length > 0 ? writer.update(story, { ...target, blocks: kept }, fields) : [];
    }),
  );
  pass((writer, stories) => {
    const spans = new Map(stories.map((story) => [story.id, writer.spanOf(story)]));
    return stories.flatMap((story, index) => {
      const [place, taker] = [spans.get(story.id), spans.get(after[index]?.id ?? "")];
      return place && taker && place !== taker ? [{ ...place, text: text.slice(taker.start, taker.end) }] : [];
    });
  });
  draft ??= readDraft({ ...file, text });
  const wrong = draft.stories.filter(({ id, passes }) => wanted.get(id)?.passes === !passes);
  if (wrong.length === 0) return { text, draft };
  for (const passes of [true, false]) {
    const ids = wrong.filter((story) => story.passes !== passes).map(({ id }) => id);
    text = setPasses({ ...file, text }, ids, passes);
  }
  return { text, draft: readDraft({ ...file, text }) };
}

/** A story also has the labels of the phase or the heading that it comes to stand under. */
function verify(file: PrdFile, after: Planned[], before: Planned[], read: Planned[]): void {
  const old = byId(before);
  if (read.length !== after.length) throw cannotHold(file, "this change");
  after.forEach((story, index) => {
    const found = read[index];
    if (found?.id !== story.id) throw cannotHold(file, `the story ${story.id} like this`);
    const labels = old.has(story.id) ? found.labels : found.labels.filter((label) => story.labels.includes(label));
    const priority = old.has(story.id) || story.priority !== null ? found.priority : null;
    const [field] = differingFields({ ...found, labels, priority }, story);
    if (field === "labels" && old.get(story.id)?.labels === story.labels)
      throw cannotHold(file, `this order, which takes ${story.id} out of its group`);
    if (field) throw cannotHold(file, `this ${FIELD_NAMES[field]} for ${story.id}`);
  });
}

/**
 * Makes the changes in the file's own form, and leaves the rest of it alone. The result is read again, and refused
 * unless it says just what was asked for. `retiredIds` are not given to a new story.
 */
export function applyChanges(file: PrdFile, changes: StoryChange[], retiredIds: string[] = []): EditedPrd {
  const first = explainRefusal(file, () => readDraft(file));
  const before = toPlanned(
    first,
    explainRefusal(file, () => assemble(file, first, checksOf)),
  );
  const after = planChanges(before, changes, retiredIds);
  try {
    const { text, draft } = write(file, first, before, after);
    const prd = assemble({ ...file, text }, draft, checksOf);
    verify(file, after, before, toPlanned(draft, prd));
    return { text, prd };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new UserError("bad_input", `That would make ${file.path} unreadable. ${error.message}`);
  }
}
