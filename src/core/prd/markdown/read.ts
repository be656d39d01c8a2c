import type { Draft, DraftStory } from "../draft";
import { Refusal } from "../refusal";
import { meaningOf } from "../spellings";
import { codeSpans, oneLine } from "../values";
import { findItems, readItems } from "./checklist";
import { type Line, readLines } from "./lines";
import { nameOf, readSections, type Section } from "./sections";
import { findStorySections, guessStorySections, readStorySections } from "./story-headings";
import { labelOf, proseOf, splitId } from "./syntax";
import { findRows, idOfRow, readRows } from "./tables";

export function readMarkdown(text: string): Draft {
  const lines = readLines(text);
  const sections = readSections(lines);
  const stories = readStories(lines, sections, /\r\n?|\n/.exec(text)?.[0] ?? "\n");
  const [first] = stories;
  if (!first) {
    const forms = 'headings such as "### US-001: Title", a checklist, or a table with a title and a status';
    throw new Refusal(0, `The file has no stories. Write them as ${forms}.`);
  }
  return { ...readHeader(lines, sections, first.offset), stories };
}

function readStories(lines: Line[], sections: Section[], newline: string): DraftStory[] {
  const [items, rows] = [findItems(lines, sections), findRows(lines)];
  const sure = findStorySections(sections);
  const headings = sure.length > 0 ? sure : guessStorySections(sections);
  const isInStory = new Set(headings.flatMap(({ start, end }) => lines.slice(start, end).map(({ offset }) => offset)));
  const ids = new Set(headings.map(({ titled }) => titled?.id));
  const outerItems = items.filter(({ offset }) => !isInStory.has(offset));
  const listedItems = outerItems.filter(({ box }) => ids.has(splitId(box.text)?.id ?? ""));
  const listedRows = rows.filter((row) => !isInStory.has(row.offset) && ids.has(idOfRow(row)));

  const hasOtherTasks = outerItems.length > listedItems.length || rows.length > listedRows.length;
  if (sure.length > 0 || (headings.length > 0 && !hasOtherTasks)) {
    return readStorySections(headings, lines, [...readItems(listedItems), ...readRows(listedRows)], newline);
  }
  if (items.length === 0) return readRows(rows);
  const stories = readItems(items);
  const itemIds = new Set(stories.map(({ id }) => id));
  const rival = rows.find((row) => idOfRow(row) && !itemIds.has(idOfRow(row)));
  if (rival)
    throw new Refusal(rival.offset, "Both this table and a checklist hold tasks. Keep one list of tasks in a file.");
  return stories;
}

function readHeader(lines: Line[], sections: Section[], firstStoryOffset: number): Omit<Draft, "stories"> {
  const before = sections.filter(({ heading }) => heading.offset < firstStoryOffset);
  const title = before.find(({ level }) => level === 1);
  const ownLines = (section: Section | undefined) => {
    const rest = lines.slice(section?.start ?? 0, section?.end);
    const end = rest.findIndex(({ kind, offset }) => kind === "heading" || offset >= firstStoryOffset);
    return (end < 0 ? rest : rest.slice(0, end)).filter(({ kind }) => kind !== "rule");
  };
  const top = ownLines(title);
  const branch =
    top.map(labelOf).find((label) => label && meaningOf("document", label.name) === "branchName")?.value ?? "";
  const overview = before.find((section) => meaningOf("document", nameOf(section)) === "description");
  const prose = overview
    ? ownLines(overview)
    : top.filter((line) => !labelOf(line) && (line.kind === "text" || !line.raw));
  return {
    name: oneLine(title?.heading.content ?? "").replace(/^(PRD|Product Requirements Document) ?[:：–—-] ?/i, ""),
    description: proseOf(prose.map(({ raw }) => raw)),
    branchName: codeSpans(branch)[0] ?? branch,
  };
}
