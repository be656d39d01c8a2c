import { type DraftStory, draftStory, type Located } from "../draft";
import { quote, Refusal } from "../refusal";
import { isBlank } from "../spellings";
import { namesStories, oneLine, paragraphs, readPriority, splitIds, titleFrom } from "../values";
import { type Fields, fieldsOf, firstLiteral, literalText, proseOf } from "./fields";
import type { StoryNode } from "./find-stories";
import { type JsonNode, type Property, toValue } from "./tree";

/** Beads has other links too, such as "parent-child" and "related", which hold nothing back. */
const BLOCKING_LINK = /^(|blocks|blocked.?by|depends.?on|requires|hard|waits-for)$/i;

/** Everything of a story but its state. */
export function readStory({ node, list, offset, key, groups, stage }: StoryNode, fields: Fields<"story">): DraftStory {
  const [title = "", ...otherTitles] = (fields.title ?? []).map(({ value }) => literalText(value)).filter(Boolean);
  const [criteria = [], ...steps] = [...(fields.criteria ?? []), ...(fields.steps ?? [])]
    .map(({ value }) => readCriteria(value))
    .filter((list) => list.length > 0);
  const prose = paragraphs([...otherTitles, ...proseIn(fields.description), ...proseIn(fields.details)]);
  if (!title && !prose) throw new Refusal(node.offset, 'A story must be an object with a "title" or a "description".');
  const needs = (fields.prerequisites ?? []).flatMap(({ value }) => itemsOf(value));
  const conditions = needs.filter((item) => !namesStories(proseOf(item))).map((item) => `Needs: ${proseOf(item)}`);
  const priority = fields.priority?.[0]?.value;
  return draftStory({
    id: readId(fields.id) || key,
    title: oneLine(title) || titleFrom(prose),
    offset: node.offset,
    source: { kind: "json", node, list, start: offset },
    description: paragraphs([prose, ...conditions, ...steps.map((list) => list.map((step) => `- ${step}`).join("\n"))]),
    acceptanceCriteria: criteria,
    stage,
    priority: priority ? readPriority({ value: proseOf(priority), offset: priority.offset }) : null,
    dependsOn: [
      ...(fields.dependsOn ?? []).map(({ value }) => value),
      ...needs.filter((item) => namesStories(proseOf(item))),
    ].flatMap(readLinks),
    blocks: (fields.blocks ?? []).flatMap(({ value }) => readLinks(value)),
    notes: paragraphs(proseIn(fields.notes)),
    labels: [...(fields.labels ?? []).flatMap(({ value }) => readLabels(value)), ...groups].map(oneLine),
    checks: (fields.checks ?? []).flatMap(({ value }) =>
      itemsOf(value).map((item) => ({ value: toValue(item), offset: item.offset })),
    ),
  });
}

function readId(properties: Property[] = []): string {
  const [best] = properties;
  if (best && best.value.type !== "literal") {
    throw new Refusal(best.value.offset, `${quote(best.key)} must be a string or a number.`);
  }
  return firstLiteral(properties);
}

function proseIn(properties: Property[] = []): string[] {
  return properties.map(({ value }) => proseOf(value));
}

export function itemsOf(node: JsonNode): JsonNode[] {
  if (node.type === "array") return node.items;
  return node.type === "literal" && !literalText(node) ? [] : [node];
}

export function readCriteria(node: JsonNode): string[] {
  if (node.type === "array") return node.items.map(readEntry).filter(Boolean);
  if (node.type === "object") return proseOf(node).split("\n").map(oneLine).filter(Boolean);
  if (typeof node.value !== "string") return [];
  const lines = literalText(node).split("\n");
  return lines.map((line) => line.trim().replace(/^([-*•]|\d+[.)])\s+(\[[ xX]\]\s*)?/, "")).filter(Boolean);
}

/** An entry such as { "text": "…", "done": true } reads as its text. */
export function readEntry(node: JsonNode): string {
  const { title, description } = fieldsOf("story", node);
  return [firstLiteral(title), firstLiteral(description)].filter(Boolean).join(": ") || proseOf(node, "; ");
}

function readLabels(node: JsonNode): string[] {
  const labels = node.type === "literal" ? literalText(node).split(",") : itemsOf(node).map(readEntry);
  return labels.filter((label) => label.trim());
}

export function readLinks(node: JsonNode): Located<string>[] {
  if (node.type === "literal")
    return node.value === false ? [] : splitIds({ value: literalText(node), offset: node.offset });
  return itemsOf(node).flatMap((item) => {
    const link = fieldsOf("link", item);
    const id = item.type === "literal" ? literalText(item) : firstLiteral(link.id);
    if (item.type !== "literal" && !id) throw new Refusal(item.offset, "A dependency must be the id of a story.");
    return !isBlank(id) && BLOCKING_LINK.test(firstLiteral(link.type)) ? [{ value: id, offset: item.offset }] : [];
  });
}
