import { type DraftStory, draftStory } from "../draft";
import { limitStories } from "../limits";
import { isMadeUpId } from "../made-up-ids";
import { Refusal } from "../refusal";
import { meaningOf } from "../spellings";
import { oneLine, splitIds } from "../values";
import { readBody } from "./body";
import type { Line } from "./lines";
import { ancestorsOf, nameOf, type Section } from "./sections";
import { type Box, boxOf, labelOf, splitId, type Titled } from "./syntax";

export interface Item {
  line: Line;
  offset: number;
  box: Box;
  section: Section | undefined;
  /** What is indented below it. */
  body: Line[];
}

export const INLINE_DEPENDENCIES = /[([](?:depends on|depends|blocked by|deps):? ([^()[\]]{1,1000})[)\]]/i;

/** The outermost boxes, but for those that are criteria, examples or quotes. */
export function findItems(lines: Line[], sections: Section[]): Item[] {
  const sectionAt = new Map(sections.map((section) => [section.heading, section]));
  const items: Item[] = [];
  let [section, open, isAside]: [Section | undefined, Item | undefined, boolean] = [undefined, undefined, false];
  for (const line of lines) {
    const isInside =
      line.kind === "other"
        ? /^(\s|$)/.test(line.raw)
        : line.level >= (open?.line.level ?? 0) + (line.kind === "item" ? 1 : 0);
    if (open && isInside && line.kind !== "heading") {
      open.body.push(line);
      continue;
    }
    open = undefined;
    section = sectionAt.get(line) ?? section;
    const label = line.kind === "text" ? labelOf(line) : undefined;
    if (line.kind === "heading" || label) {
      isAside =
        label?.field === "criteria" || ancestorsOf(section).some((outer) => outer.parent && isAsideName(nameOf(outer)));
    }
    const box = line.kind === "item" && !line.isQuoted && !isAside ? boxOf(line) : undefined;
    if (!box) continue;
    open = { line, offset: line.offset, box, section, body: [] };
    items.push(open);
  }
  return items;
}

function isAsideName(name: string): boolean {
  const field = meaningOf("story", name);
  return field === "criteria" || field === "notes" || meaningOf("section", name) === "aside";
}

export function readItems(items: Item[]): DraftStory[] {
  limitStories(items);
  const texts = items.map(textOf);
  const titles = texts.map(({ text }) => splitId(text.replace(INLINE_DEPENDENCIES, "")));
  const idUses = tally(titles.map((titled) => titled?.id));
  const prefixUses = tally(titles.map(kindOfId));

  return texts.map(({ item, text, rest }, index) => {
    const titled = titles[index];
    // "S3 uploads" starts like an id, so one counts where most items have its kind, or where a colon follows it.
    const isUsual = (prefixUses.get(kindOfId(titled)) ?? 0) > Math.max(1, items.length / 2);
    const hasId =
      titled?.title &&
      idUses.get(titled.id) === 1 &&
      (isUsual || (titled.isSetApart && (titled.prefix !== "`" || isMadeUpId(titled.id))));
    const title = oneLine(hasId ? titled.title : text.replace(INLINE_DEPENDENCIES, ""));
    if (!title) throw new Refusal(item.offset, "This box has no text.");
    const { story, fields } = readBody(
      rest.map((line) => ({ ...line, raw: line.raw.trimStart(), level: line.level - item.line.level })),
    );
    const inline = splitIds({ value: INLINE_DEPENDENCIES.exec(text)?.[1] ?? "", offset: item.offset });
    const outer = ancestorsOf(item.section).filter(({ parent }) => parent);
    return draftStory({
      ...story,
      id: hasId ? titled.id : "",
      title,
      offset: item.offset,
      source: {
        kind: "item",
        head: [item.line, ...item.body.slice(0, item.body.length - rest.length)],
        body: rest,
        fields,
      },
      priority: story.priority ?? outer.map(priorityOf).find((priority) => priority !== null) ?? null,
      passes: item.box.isTicked,
      dependsOn: [...inline, ...story.dependsOn],
      labels: [...story.labels, ...outer.toReversed().map(nameOf).filter(Boolean)],
      marks: [item.box.mark],
    });
  });
}

/** P0-1 and P1-2 are of a kind, and so are API-1 and UI-2. */
function kindOfId(titled: Titled | undefined): string | undefined {
  return titled && (/\p{L}-\d/u.test(titled.id) ? "-" : titled.prefix);
}

function tally<Key>(keys: Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** An item's text goes on over the lines that it was wrapped to. */
function textOf(item: Item): { item: Item; text: string; rest: Line[] } {
  const end = item.body.findIndex((line) => line.kind !== "text" || labelOf(line));
  const wrapped = end < 0 ? item.body : item.body.slice(0, end);
  return {
    item,
    text: [item.box.text, ...wrapped.map(({ content }) => content)].join(" "),
    rest: item.body.slice(wrapped.length),
  };
}

function priorityOf(section: Section): number | null {
  const match = /^\P{L}*(?:p(\d)\b|(\p{L}+) priority)/iu.exec(nameOf(section));
  const priority = match?.[1] ?? meaningOf("priority", match?.[2] ?? "");
  return priority === undefined ? null : Number(priority);
}
