import MarkdownIt, { type StateBlock } from "markdown-it";
import { limitStructure } from "../limits";
import { Refusal } from "../refusal";

/** A line of the file with what the Markdown parser made of it. "other" is blank lines, code and comments. */
export interface Line {
  kind: "heading" | "item" | "text" | "header_row" | "row" | "rule" | "other";
  raw: string;
  offset: number;
  /** Without the marks of headings, lists and quotes. */
  content: string;
  contentOffset: number;
  /** A heading's level; else how many list items it lies in. */
  level: number;
  isQuoted: boolean;
}

const FRONT_MATTER = /^---[ \t]*\n\w[\w-]*:.*\n(?:.*\n){0,200}?---[ \t]*(?=\n)/;
/** Bullets and headings that people mean, although Markdown does not take them as such. */
const LOOSE_BULLET = /^(?:[-*+•]\s+|[-*](?=\[))/;
/** A list item's indentation and bullet. Copied from a web page, they have no-break spaces. */
const BULLET = /^[ \t\u00A0]*(?:[-*+]|\d{1,9}[.)])[ \u00A0]+/;
const LONE_TAG = /^<\/?(details|summary|div|br)\b/;
const LOOSE_HEADING = /^(#{2,6})\s*(?=[^#\s])/;

export function readLines(text: string): Line[] {
  const escapeAt = text.indexOf("\x1b");
  if (escapeAt >= 0)
    throw new Refusal(escapeAt, "This is a terminal's colour code, which could hide a story. Remove it.");
  const lines = splitLines(text);
  const source = lines
    .map(({ raw }) => `${raw.replace(BULLET, (start) => start.replaceAll("\u00A0", " "))}\n`)
    .join("");
  const body = source.replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ""));
  let [depth, quotes, opensItem] = [0, 0, false];
  const tokens = createParser(lines).parse(body, {});
  tokens.forEach(({ type, map, content }, index) => {
    if (type.startsWith("list_item_")) depth += type.endsWith("open") ? 1 : -1;
    if (type.startsWith("blockquote_")) quotes += type.endsWith("open") ? 1 : -1;
    if (type === "list_item_open") opensItem = true;
    const [first, end] = map ?? [-1, -1];
    const line = lines[first];
    const previous = tokens[index - 1];
    if (!line || !previous) return;
    if (type === "hr" && quotes === 0) line.kind = "rule";
    if (type === "tr_open") line.kind = previous.type === "thead_open" ? "header_row" : "row";
    if (type === "fence" && depth + quotes === 0 && !isClosed(content, end - first)) {
      throw new Refusal(line.offset, "This code block is never closed, and would hide the rest of the file.");
    }
    if (type !== "inline") return;
    // A rule typed right below a paragraph makes it a heading, which is seldom meant of several lines or a field.
    const isAccident = previous.markup === "-" && /\n|:\*\*|\*\*:/.test(content);
    const isHeading = previous.type === "heading_open" && !isAccident && quotes === 0;
    content.split("\n").forEach((part, row) => {
      const target = lines[first + row];
      if (!target) return;
      target.isQuoted = quotes > 0;
      if (isHeading) fill(target, "heading", part.trim(), Number(previous.tag.slice(1)));
      else
        fillParagraph(
          target,
          part.trim(),
          Math.max(depth, hangingLevel(target, lines[first + row - 1])),
          opensItem && row === 0,
        );
    });
    const underline = previous.type === "heading_open" && !previous.markup.startsWith("#") ? lines[end] : undefined;
    if (underline && quotes === 0) underline.kind = "rule";
    opensItem = false;
  });
  return lines;
}

/** A closed block spans its code and two fences. */
function isClosed(code: string, lineCount: number): boolean {
  return code.split("\n").length - 1 === lineCount - 2;
}

/** An indented line goes on with the bullet above it, also where the parser saw no list. */
function hangingLevel(line: Line, above: Line | undefined): number {
  return /^\s/.test(line.raw) && (above?.kind === "item" || above?.kind === "text") ? Math.min(above.level, 1) : 0;
}

function fillParagraph(line: Line, content: string, depth: number, opensItem: boolean): void {
  const bullet = opensItem ? null : LOOSE_BULLET.exec(content);
  const heading = line.isQuoted ? null : LOOSE_HEADING.exec(content);
  if (!opensItem && !line.isQuoted && LONE_TAG.test(content)) line.kind = "rule";
  else if (bullet) fill(line, "item", content.slice(bullet[0].length), Math.max(depth, 1));
  else if (heading) fill(line, "heading", content.slice(heading[0].length), heading[1]?.length ?? 0);
  else fill(line, opensItem ? "item" : "text", content, depth);
}

function fill(line: Line, kind: Line["kind"], content: string, level: number): void {
  Object.assign(line, { kind, content, level, contentOffset: line.offset + line.raw.lastIndexOf(content) });
}

function splitLines(text: string): Line[] {
  const lines: Line[] = [];
  const start = text.startsWith("\uFEFF") ? 1 : 0;
  for (const match of text.slice(start).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const offset = start + match.index;
    limitStructure(offset, 0, lines.length);
    lines.push({
      kind: "other",
      raw: match[1] ?? "",
      offset,
      content: "",
      contentOffset: offset,
      level: 0,
      isQuoted: false,
    });
  }
  return lines;
}

/** Blocks only: inline text stays as it was typed. HTML is off, so that a <details> hides no tasks. */
function createParser(lines: Line[]) {
  const parser = new MarkdownIt();
  parser.core.ruler.enableOnly(["block"]);
  parser.block.ruler.disable("reference");
  parser.block.ruler.before("table", "limits", (state, line) => {
    limitStructure(lines[line]?.offset ?? 0, state.level, state.tokens.length);
    return false;
  });
  parser.block.ruler.after("fence", "comment", skipComment, { alt: ["paragraph", "list", "blockquote"] });
  return parser;

  function skipComment(state: StateBlock, first: number, end: number, isTrial: boolean): boolean {
    if (!state.src.startsWith("<!--", (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0))) return false;
    if (isTrial) return true;
    let last = first;
    while (last < end && !lines[last]?.raw.includes("-->")) last++;
    if (last === end && state.level === 0)
      throw new Refusal(lines[first]?.offset ?? 0, "This comment is never closed.");
    state.line = Math.min(last + 1, end);
    return true;
  }
}
