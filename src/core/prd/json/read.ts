import { type Draft, type DraftStory, Refusal } from "../draft";
import { MAX_STORIES, TOO_MANY_STORIES } from "../limits";
import { type JsonNode, parseJsonTree, toValue } from "./tree";

export function readJson(text: string): Draft {
  const root = parseJsonTree(text);
  const stories = itemsOf(root, "userStories");
  if (stories.length === 0) throw new Refusal(root.offset, 'The file has no stories in "userStories".');
  if (stories.length > MAX_STORIES) throw new Refusal(root.offset, TOO_MANY_STORIES);
  return {
    name: textOf(field(root, "name") ?? field(root, "project")),
    description: textOf(field(root, "description")),
    branchName: textOf(field(root, "branchName")),
    stories: stories.map(readStory),
  };
}

function readStory(node: JsonNode): DraftStory {
  const [id, title] = [textOf(field(node, "id")), textOf(field(node, "title"))];
  if (!id || !title) throw new Refusal(node.offset, 'A story needs an "id" and a "title".');
  const [passes, priority] = [field(node, "passes"), textOf(field(node, "priority"))];
  return {
    id,
    title,
    offset: node.offset,
    description: textOf(field(node, "description")),
    acceptanceCriteria: itemsOf(node, "acceptanceCriteria").map(textOf),
    priority: /^\d+$/.test(priority) ? Number(priority) : null,
    passes: textOf(passes) === "true",
    dependsOn: itemsOf(node, "dependsOn").map((item) => ({ value: textOf(item), offset: item.offset })),
    notes: textOf(field(node, "notes")),
    labels: itemsOf(node, "labels").map(textOf),
    checks: itemsOf(node, "checks").map((item) => ({ value: toValue(item), offset: item.offset })),
    marks: [
      passes
        ? { offset: passes.offset, length: passes.end - passes.offset, done: "true", open: "false" }
        : { offset: node.offset + 1, length: 0, done: '"passes": true,', open: '"passes": false,' },
    ],
  };
}

function field(node: JsonNode, name: string): JsonNode | undefined {
  return node.type === "object" ? node.properties.findLast(({ key }) => key === name)?.value : undefined;
}

function itemsOf(node: JsonNode, name: string): JsonNode[] {
  const value = field(node, name);
  return value?.type === "array" ? value.items : [];
}

function textOf(node: JsonNode | undefined): string {
  return node?.type === "literal" ? String(node.value ?? "").trim() : "";
}
