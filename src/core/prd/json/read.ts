import type { Draft, DraftStory } from "../draft";
import { limitStories } from "../limits";
import { Refusal } from "../refusal";
import { type Fields, fieldsOf, firstLiteral, literalText } from "./fields";
import { findStories } from "./find-stories";
import { readStates } from "./states";
import { readStory } from "./story";
import { type JsonNode, parseJsonTree } from "./tree";

/** Beads records that group work or coordinate agents, and are no work themselves. */
const NOT_WORK = /^(epic|milestone|message|molecule|gate|event)$/i;
const COMMENT_LINE = /^(\/\/|\/\*(?:(?!\*\/).)*\*\/\s*$)/;

export function readJson(text: string): Draft {
  return readDocument(text, parseJsonTree(text));
}

/** One story a line, as Beads writes them. */
export function readJsonLines(text: string): Draft {
  const lines = [...text.matchAll(/[^\s][^\r\n]*/g)]
    .map((match) => ({ line: match[0], offset: match.index }))
    .filter(({ line }) => !COMMENT_LINE.test(line));
  limitStories(lines);
  const items = lines.map(({ line, offset }) => parseJsonTree(line, offset));
  return readDocument(text, { type: "array", items, offset: 0, end: text.length });
}

function readDocument(text: string, root: JsonNode): Draft {
  const { owner, stories } = findStories(root);
  limitStories(stories);
  const records = stories.map((entry) => ({ ...entry, fields: fieldsOf("story", entry.node) }));
  const work = records.filter(isWork).map((record) => ({ ...record, story: readStory(record, record.fields) }));
  if (work.length === 0) throw new Refusal(owner.offset, 'The file has no stories. List them under "userStories".');
  readStates(text, work);
  const leftOut = new Set(records.filter((record) => !isWork(record)).map(({ fields }) => firstLiteral(fields.id)));
  return { ...readHeader([owner, root]), stories: work.map(({ story }) => withoutLinksTo(leftOut, story)) };
}

function isWork({ node, fields }: { node: JsonNode; fields: Fields<"story"> }): boolean {
  const kind = node.type === "object" ? literalText(node.properties.find(({ key }) => key === "_type")?.value) : "";
  return (
    kind !== "memory" &&
    !NOT_WORK.test(firstLiteral(fields.issueType)) &&
    firstLiteral(fields.status).toLowerCase() !== "tombstone"
  );
}

function withoutLinksTo(ids: Set<string>, story: DraftStory): DraftStory {
  return { ...story, dependsOn: story.dependsOn.filter(({ value }) => !ids.has(value)) };
}

/** The name may also be an object that holds the rest: "project": { "name": …, "branch": … }. */
function readHeader(nodes: JsonNode[]): Omit<Draft, "stories"> {
  const outer = nodes.map((node) => fieldsOf("document", node));
  const all = [...outer, ...outer.flatMap(({ name = [] }) => name.map(({ value }) => fieldsOf("document", value)))];
  const first = (field: keyof Fields<"document">) => firstLiteral(all.flatMap((fields) => fields[field] ?? []));
  return { name: first("name"), description: first("description"), branchName: first("branchName") };
}
