import type { DraftStory, Mark } from "../draft";
import { quote, Refusal } from "../refusal";
import { isDone, type StateText, Vocabulary } from "../state";
import { type Fields, literalText } from "./fields";
import type { JsonNode } from "./tree";

type KeyedState = StateText & { key: string; isFlag: boolean };

const FLAG = { open: "false", done: "true" };
const STATUS = { open: '"pending"', done: '"done"' };
const BEADS_STATUS = { open: '"open"', done: '"closed"' };

/** Gives each story its state and the mark that changes it. A flag such as "passes" outranks a status. */
export function readStates(
  text: string,
  stories: { story: DraftStory; node: JsonNode; fields: Fields<"story"> }[],
): void {
  const states = stories.map(({ fields }) => stateOf(fields));
  const present = states.filter((state) => state !== undefined);
  const isBeads = stories.some(({ fields }) => fields.issueType);
  const flags = new Vocabulary(
    present.filter(({ isFlag }) => isFlag),
    FLAG,
  );
  const statuses = new Vocabulary(
    present.filter(({ isFlag }) => !isFlag),
    STATUS,
  );
  const markOf = (state: KeyedState): Mark => {
    const mark = (state.isFlag ? flags : statuses).mark(state);
    if (!isBeads || state.isFlag) return mark;
    return isDone(state) ? { ...mark, open: BEADS_STATUS.open } : { ...mark, done: BEADS_STATUS.done };
  };
  const model = present[0] ? { ...markOf(present[0]), key: present[0].key } : { ...FLAG, key: "passes" };

  stories.forEach(({ story, node }, index) => {
    const state = states[index];
    story.passes = state ? isDone(state) : false;
    story.marks = state ? [markOf(state)] : insertion(text, node, model);
  });
}

function stateOf({ done = [], status = [] }: Fields<"story">): KeyedState | undefined {
  const flag = done.find(({ value }) => value.type === "literal");
  const property = flag ?? status[0] ?? done[0];
  if (!property) return undefined;
  const { key, value } = property;
  if (value.type !== "literal") throw new Refusal(value.offset, `${quote(key)} must be true, false or a word.`);
  return { key, isFlag: Boolean(flag), value: literalText(value), source: value.source, offset: value.offset };
}

/** A new last property, laid out like the one before it. */
function insertion(
  text: string,
  node: JsonNode,
  { key, done, open }: { key: string; done: string; open: string },
): Mark[] {
  const last = node.type === "object" ? node.properties.at(-1) : undefined;
  if (!last) return [];
  const before = text.slice(node.offset, last.keyOffset);
  const gap = /(\r?\n)?[ \t]*$/.exec(before.slice(before.trimEnd().length))?.[0] ?? "";
  const start = `,${gap}${JSON.stringify(key)}:${gap ? " " : ""}`;
  return [{ offset: last.value.end, length: 0, done: start + done, open: start + open }];
}
