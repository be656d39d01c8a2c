import { quote, Refusal } from "../refusal";
import { lookUp, meaningOf } from "../spellings";
import { titleFrom } from "../values";
import { fieldsOf, firstLiteral } from "./fields";
import type { JsonNode, JsonObject, Property } from "./tree";

export interface StoryNode {
  node: JsonNode;
  list: JsonNode;
  /** Of the entry, which in a map starts with its key. */
  offset: number;
  /** Its key, in a map of stories by id. */
  key: string;
  /** The names of the phases and epics that it lies in. */
  groups: string[];
  /** The offset of the phase that it lies in, else 0. */
  stage: number;
}

interface Found {
  /** The object that holds the list, and with it the PRD's name. */
  owner: JsonNode;
  stories: StoryNode[];
}

type List = Property & { stories: StoryNode[] };

/** Finds the list of stories among a document's other lists, or refuses where two could be it. */
export function findStories(root: JsonNode): Found {
  if (root.type !== "object") return { owner: root, stories: expand(root, "") };
  if (root.properties.some(isList)) return { owner: root, stories: storiesIn(root) };

  const entries = entriesOf(root);
  if (entries.length === root.properties.length && entries.every(({ node }) => isStory(node) && !hasList(node))) {
    return { owner: root, stories: entries };
  }
  // A wrapper such as "prd" or a Taskmaster tag, or a list under a name that is not known.
  const inner = root.properties
    .map((property) => ({ ...property, ...findStories(property.value) }))
    .filter(
      ({ owner, stories }) => stories.length > 0 && (hasList(owner) || stories.every(({ node }) => isStory(node))),
    );
  refuseRivals(inner);
  return inner[0] ?? { owner: root, stories: [] };
}

function storiesIn(owner: JsonObject): StoryNode[] {
  const rankOf = ({ key }: Property) => lookUp("list", key)?.rank ?? 0;
  const all = owner.properties
    .filter(isList)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map((property) => ({ ...property, stories: expand(property.value, property.key) }));
  // Phases that only describe themselves, beside the stories.
  const real = all.filter((list) => !isGroupKey(list.key) || entriesOf(list.value).some(({ node }) => hasList(node)));
  const lists = real.length > 0 ? real : all;
  if (lists.length === 1) return lists[0]?.stories ?? [];
  const tracked = lists.filter(({ stories }) => stories.some(({ node }) => hasState(node)));
  // The other Ralph tools read "userStories" and nothing else.
  const common = tracked.filter(({ key }) => key === "userStories");
  const best = common.length > 0 ? common : tracked;
  refuseRivals(best);
  return (
    (best[0] ?? lists.find(({ stories }) => stories.every(({ node }) => node.type === "object")) ?? lists[0])
      ?.stories ?? []
  );
}

function refuseRivals([first, second]: List[]): void {
  if (!first || !second) return;
  const cause = `Both ${quote(first.key)} and ${quote(second.key)} hold stories. Keep one list of stories in a file.`;
  throw new Refusal(second.keyOffset, cause);
}

/** A list's stories, with each phase or epic replaced by those in it. */
function expand(list: JsonNode, key: string): StoryNode[] {
  return entriesOf(list).flatMap((entry) => {
    const { node } = entry;
    if (node.type !== "object" || !isGroup(node, key)) return [entry];
    const fields = fieldsOf("story", node);
    const name = titleFrom(firstLiteral(fields.title) || firstLiteral(fields.id) || entry.key);
    return storiesIn(node).map((story) => ({
      ...story,
      groups: name ? [name, ...story.groups] : story.groups,
      stage: story.stage || (meaningOf("list", key) === "stages" ? node.offset : 0),
    }));
  });
}

/** "tasks" inside an entry may be the stories of a phase, or the steps of a story. */
function isGroup(node: JsonObject, listKey: string): boolean {
  const lists = node.properties.filter(isList);
  if (lists.length === 0) return false;
  if (isGroupKey(listKey)) return true;
  const nested = lists.filter(({ value }) => entriesOf(value).some((entry) => entry.node.type === "object"));
  if (nested.some(({ key }) => meaningOf("list", key) !== "tasks")) return true;
  const fields = fieldsOf("story", node);
  if (meaningOf("list", listKey) === "stories" || fields.done || fields.criteria) return false;
  const children = nested.flatMap(({ value }) => entriesOf(value).map((entry) => entry.node));
  return children.some((child) => (fields.status ? hasState(child) && fieldsOf("story", child).id : isStory(child)));
}

function entriesOf(list: JsonNode): StoryNode[] {
  const entry = (node: JsonNode, key: string, offset: number) => ({ node, list, offset, key, groups: [], stage: 0 });
  if (list.type === "array") return list.items.map((item) => entry(item, "", item.offset));
  if (list.type === "literal") return [];
  return list.properties
    .filter(({ value }) => value.type === "object")
    .map(({ key, keyOffset, value }) => entry(value, key, keyOffset));
}

export function isList({ key, value }: Property): boolean {
  if (value.type === "literal" || !meaningOf("list", key)) return false;
  return value.type === "array" || value.properties.every((property) => property.value.type === "object");
}

function hasList(node: JsonNode): boolean {
  return node.type === "object" && node.properties.some(isList);
}

function isGroupKey(key: string): boolean {
  const kind = meaningOf("list", key);
  return kind === "stages" || kind === "groups";
}

function hasState(node: JsonNode): boolean {
  const { done, status } = fieldsOf("story", node);
  return Boolean(done ?? status);
}

/** For objects whose place does not say what they are. */
function isStory(node: JsonNode): boolean {
  const { title, description, criteria, done, status } = fieldsOf("story", node);
  return Boolean((title ?? description) && (criteria ?? done ?? status));
}
