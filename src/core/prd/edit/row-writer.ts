import type { RowSource } from "../draft";
import { code } from "../export";
import type { Line } from "../markdown/lines";
import { splitCells } from "../markdown/tables";
import type { StoryField } from "../spellings";
import type { Planned } from "./plan";
import {
  type Field,
  insertion,
  matchAt,
  newlineOf,
  removeLines,
  type Splice,
  splice,
  type Wanted,
  type Writer,
  type Written,
} from "./writer";

type Story = Written<RowSource>;

const cellText = (text: string) => text.replaceAll("|", "\\|").replaceAll("\n", "<br>");
const names = (items: string[]) => items.map((item) => (/^[\p{L}\d_-]+$/u.test(item) ? item : code(item))).join(", ");

function cellOf(wanted: Wanted, field: Field): [StoryField, string] {
  if (field === "acceptanceCriteria") return ["criteria", wanted[field].join("\n")];
  if (field === "dependsOn" || field === "blocks" || field === "labels") return [field, names(wanted[field])];
  return [field, field === "checks" ? "" : String(wanted[field] ?? "")];
}

/** The columns that a table gets once a new story needs them. */
const COLUMNS = [
  { field: "description", column: "description", name: "Description" },
  { field: "acceptanceCriteria", column: "criteria", name: "Acceptance criteria" },
  { field: "dependsOn", column: "dependsOn", name: "Depends on" },
] as const;

type RawLine = Pick<Line, "raw" | "offset">;

const isClosed = ({ raw }: RawLine) => /(?<!\\)\|\s*$/.test(raw);
const widthOf = (line: RawLine) => splitCells(line).length - Number(isClosed(line));

/** Adds cells after the first `width`. */
function widen(line: RawLine, width: number, cells: string[]): Splice {
  const padded = [...Array<string>(Math.max(0, width - widthOf(line))).fill(""), ...cells];
  const text = padded.map((cell) => (cell ? ` ${cell} |` : " |")).join("");
  return insertion(line.offset + line.raw.trimEnd().length, isClosed(line) ? text : ` |${text}`);
}

/** For a Markdown table, which holds only the fields that it has columns for. */
export class RowWriter implements Writer<RowSource> {
  constructor(private readonly text: string) {}

  spanOf({ source: { line } }: Story) {
    return { start: line.offset, end: line.offset + line.raw.length };
  }

  makeRoom(stories: Story[], added: Planned[]): Splice[] {
    const needed = COLUMNS.filter(({ field }) => added.some((story) => story[field].length > 0));
    return stories.flatMap(({ source: { header, line, cells } }, index) => {
      const titles = needed.filter(({ column }) => !(column in cells)).map(({ name }) => name);
      if (titles.length === 0) return [];
      const width = widthOf(header);
      const row = widen(
        line,
        width,
        titles.map(() => ""),
      );
      if (stories[index - 1]?.source.header === header) return [row];
      const headerEnd = header.offset + header.raw.length;
      const offset = headerEnd + matchAt(this.text, headerEnd, /\r\n?|\n/y).length;
      const rule = { offset, raw: matchAt(this.text, offset, /.*/y) };
      return [
        widen(header, width, titles),
        widen(
          rule,
          width,
          titles.map(() => "---"),
        ),
        row,
      ];
    });
  }

  append(last: Story, stories: Planned[]): Splice[] {
    const { line, cells } = last.source;
    const rows = stories.map(({ id, title }) => {
      const values: [StoryField, string][] = [
        ["id", id],
        [cells.title ? "title" : "description", title],
        [cells.done ? "done" : "status", last.marks[0]?.open ?? ""],
      ];
      const blank = line.raw.replace(/\\\||[^|]/g, (match) => " ".repeat(match.length));
      const filled = values.flatMap(([field, text]) => {
        const cell = cells[field];
        const start = (cell?.offset ?? 0) - line.offset;
        return cell ? [{ start, end: start + cell.value.length, text: cellText(text) }] : [];
      });
      return newlineOf(this.text) + splice(blank, filled).replace(/ +\|/g, " |").trim();
    });
    return [insertion(this.spanOf(last).end, rows.join(""))];
  }

  remove(stories: Story[]): Splice[] {
    return stories.map((story) => removeLines(this.text, this.spanOf(story)));
  }

  update({ source: { cells } }: Story, wanted: Wanted, changed: Field[]): Splice[] {
    return changed.flatMap((field) => {
      const [column, text] = cellOf(wanted, field);
      const cell = cells[column];
      if (!cell) return [];
      const pad = this.text[cell.offset] === "|" ? " " : "";
      return [{ start: cell.offset, end: cell.offset + cell.value.length, text: cellText(text) + pad }];
    });
  }
}
