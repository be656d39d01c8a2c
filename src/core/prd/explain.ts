import { keepStart } from "../text";
import type { BlockSource, DraftStory, JsonSource, RowSource } from "./draft";
import { fieldsOf, proseOf } from "./json/fields";
import { readCriteria } from "./json/story";
import { isMadeUpId } from "./made-up-ids";
import { labelOf } from "./markdown/syntax";
import { splitCells } from "./markdown/tables";
import { readDraft } from "./read";
import { explainRefusal } from "./refusal";
import type { StoryField } from "./spellings";
import type { PrdFile } from "./types";
import { oneLine } from "./values";

export interface FieldReading {
  /** As the file spells it. */
  found: string;
  /** Null for a field that is left in the file, and not used. */
  readAs: string | null;
  storyCount: number;
  example: string;
}

type Sighting = [found: string, readAs: string | null, example: string];

const NAMES: Record<StoryField, string> = {
  id: "Id",
  title: "Title",
  description: "Description",
  details: "Description",
  criteria: "Criteria",
  steps: "Criteria",
  priority: "Priority",
  done: "Done",
  status: "Done",
  dependsOn: "Dependencies",
  prerequisites: "Dependencies",
  blocks: "Dependents",
  notes: "Notes",
  labels: "Labels",
  checks: "Checks",
  issueType: "Kind of issue",
};
const FORMS = { json: "JSON", section: "Markdown headings", item: "a Markdown checklist", row: "a Markdown table" };
const MAX_FIELDS = 60;

function inJson({ marks: [mark] }: DraftStory, { node }: JsonSource): Sighting[] {
  const fields = fieldsOf("story", node);
  const names = new Map<object, string | null>();
  for (const [meaning, properties] of Object.entries(fields)) {
    for (const [index, property] of properties.entries()) {
      const isSpare = index > 0 && (meaning === "id" || meaning === "priority");
      const isOutranked = (meaning === "done" || meaning === "status") && property.value.offset !== mark?.offset;
      const name = index > 0 && meaning === "title" ? NAMES.description : NAMES[meaning as StoryField];
      names.set(property, isSpare || isOutranked ? null : name);
    }
  }
  const lists = [...(fields.criteria ?? []), ...(fields.steps ?? [])];
  for (const later of lists.filter(({ value }) => readCriteria(value).length > 0).slice(1))
    names.set(later, NAMES.description);
  const properties = node.type === "object" ? node.properties : [];
  return properties.map((property) => [property.key, names.get(property) ?? null, proseOf(property.value, "; ")]);
}

function inBlock({ id, title, marks, passes }: DraftStory, { kind, head, body, fields }: BlockSource): Sighting[] {
  const lines = new Map(body.map((line) => [line.offset, line]));
  const found = kind === "item" ? "The item's text" : "The heading";
  const sightings = Object.entries(fields).flatMap(([meaning, read]): Sighting[] => {
    const [first, filled] = [read[0], read.find(({ content }) => content)];
    if (!first || !filled) return [];
    const labels = [first, lines.get(first.offset) ?? first].map(labelOf);
    const name = labels.find((label) => label?.field === meaning)?.name;
    const unlabelled = { description: "The text below it", criteria: "The boxes below it" }[meaning] ?? meaning;
    return [[name ?? unlabelled, NAMES[meaning as StoryField], filled.content]];
  });
  const mark = marks.find(({ length }) => length > 0);
  const isInHead = mark && mark.offset <= head[0].offset + head[0].raw.length && mark.offset >= head[0].offset;
  const state: Sighting = [isInHead ? "Its own mark" : "Its boxes or its row", NAMES.done, passes ? "done" : "open"];
  return [
    isMadeUpId(id) ? [found, NAMES.title, title] : [found, "Id and title", `${id}: ${title}`],
    ...sightings,
    ...(mark && !fields.status && !fields.done ? [state] : []),
  ];
}

function inRow({ header, line, cells }: RowSource): Sighting[] {
  const meanings = new Map(Object.entries(cells).map(([meaning, cell]) => [cell?.offset, meaning as StoryField]));
  const values = splitCells(line);
  return splitCells(header).flatMap(({ value: name }, index): Sighting[] => {
    const meaning = meanings.get(values[index]?.offset ?? -1);
    const isUsed = meaning && !/^(details|steps|prerequisites|checks|issueType)$/.test(meaning);
    return name ? [[name, isUsed ? NAMES[meaning] : null, values[index]?.value ?? ""]] : [];
  });
}

/** How the file was understood: its form, and what each of its stories' fields was taken for. */
export function explainReading(file: PrdFile): { form: string; fields: FieldReading[] } {
  const { stories } = explainRefusal(file, () => readDraft(file));
  const fields = new Map<string, FieldReading>();
  for (const story of stories) {
    const { source, id } = story;
    const sightings =
      source.kind === "json" ? inJson(story, source) : source.kind === "row" ? inRow(source) : inBlock(story, source);
    if (isMadeUpId(id)) sightings.push(["No id, so one is made from the title", NAMES.id, id]);
    for (const [found, readAs, example] of sightings) {
      const key = `${readAs}\n${found}`;
      const field = fields.get(key) ?? { found: keepStart(found, 80), readAs, storyCount: 0, example: "" };
      field.storyCount++;
      field.example ||= oneLine(keepStart(example, 120));
      fields.set(key, field);
    }
  }
  const sorted = [...fields.values()].sort((a, b) => Number(a.readAs === null) - Number(b.readAs === null));
  return { form: FORMS[stories[0]?.source.kind ?? "json"], fields: sorted.slice(0, MAX_FIELDS) };
}
