import { type DraftStory, draftStory, type Located } from "../draft";
import { limitStories } from "../limits";
import { Refusal } from "../refusal";
import { isBlank, lookUp, type StoryField } from "../spellings";
import { isDone, Vocabulary } from "../state";
import { oneLine, readPriority, splitIds, titleFrom } from "../values";
import type { Line } from "./lines";

export interface Row {
  offset: number;
  line: Line;
  header: Line;
  cells: Partial<Record<StoryField, Located<string>>>;
}

/** The rows of the tables that list tasks: those with a title, a state, and an id or a column named for tasks. */
export function findRows(lines: Line[]): Row[] {
  const rows: Row[] = [];
  let columns: [StoryField, number][] = [];
  let header: Line | undefined;
  for (const line of lines) {
    if (line.kind === "header_row") [header, columns] = [line, readHeader(line)];
    if (line.kind !== "row" || !header || columns.length === 0) continue;
    const cells = splitCells(line);
    rows.push({
      offset: line.offset,
      line,
      header,
      cells: Object.fromEntries(columns.map(([field, index]) => [field, cells[index]])),
    });
  }
  return rows;
}

function readHeader(line: Line): [StoryField, number][] {
  const names = splitCells(line).map(({ value }) => value);
  const known = names.flatMap((name, index) => {
    const spelling = lookUp("story", name);
    return spelling ? [{ ...spelling, index }] : [];
  });
  // The best spelling comes last, and so wins: "Task ID" over "#".
  const columns = new Map(known.sort((a, b) => b.rank - a.rank).map(({ meaning, index }) => [meaning, index]));
  const isAboutTasks =
    columns.has("id") || known.some(({ meaning, index }) => meaning === "title" && !/^name$/i.test(names[index] ?? ""));
  const hasTitle = columns.has("title") || columns.has("description");
  return isAboutTasks && hasTitle && (columns.has("status") || columns.has("done")) ? [...columns] : [];
}

export function splitCells({ raw, offset }: Pick<Line, "raw" | "offset">): Located<string>[] {
  let at = offset;
  const cells = raw.split(/(?<!\\)\|/).map((cell) => {
    const value = cell.trim();
    const start = at + (value ? cell.indexOf(value) : Math.min(1, cell.length));
    at += cell.length + 1;
    return { value, offset: start };
  });
  return raw.trimStart().startsWith("|") ? cells.slice(1) : cells;
}

export function idOfRow({ cells }: Row): string {
  const id = (cells.id?.value ?? "").replace(/^\[([^\]]*)\]\(.*\)$/, "$1").replace(/[*`~]/g, "");
  return isBlank(id) ? "" : id;
}

export function readRows(allRows: Row[]): DraftStory[] {
  // A row with one filled cell is a subheading.
  const rows = allRows.filter(
    ({ cells }) => cells.title?.value || Object.values(cells).filter((cell) => cell?.value).length > 1,
  );
  limitStories(rows);
  const states = rows.map(({ cells, offset }) => {
    const cell = cells.done ?? cells.status;
    if (!cell) throw new Refusal(offset, "This row has no cell for its status.");
    return { ...cell, source: cell.value };
  });
  const vocabulary = new Vocabulary(states, { open: "pending", done: "done" });
  return rows.map((row, index) => {
    const { cells, offset } = row;
    const text = (field: StoryField) => (cells[field]?.value ?? "").replaceAll("\\|", "|").replace(/<br ?\/?>/gi, "\n");
    const ids = (field: StoryField) => splitIds(cells[field] ?? { value: "", offset });
    const title = oneLine(text("title")) || titleFrom(text("description"));
    const state = states[index];
    if (!title || !state) throw new Refusal(offset, "This row has no title.");
    return draftStory({
      id: idOfRow(row),
      title,
      offset,
      source: { kind: "row", ...row },
      description: text("description"),
      acceptanceCriteria: text("criteria").split("\n").map(oneLine).filter(Boolean),
      priority: cells.priority ? readPriority(cells.priority) : null,
      passes: isDone(state),
      dependsOn: ids("dependsOn"),
      blocks: ids("blocks"),
      notes: text("notes"),
      labels: ids("labels").map(({ value }) => value),
      marks: [vocabulary.mark(state)],
    });
  });
}
