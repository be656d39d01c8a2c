import type { Located, Mark } from "../draft";
import { meaningOf, type StoryField } from "../spellings";
import type { Line } from "./lines";

export interface Box {
  isTicked: boolean;
  mark: Mark;
  /** What follows it. */
  text: string;
}

/** The box that a list item or a heading starts with. "[~]" and the like are under way. */
export function boxOf({ kind, content, contentOffset }: Line): Box | undefined {
  const match =
    kind === "item" || kind === "heading" ? /^\[( ?[xXхХ✓✔✅] ?|\s{0,2}|[-~/>!?])\](?![([])\s*/u.exec(content) : null;
  if (!match) return undefined;
  const inside = match[1] ?? "";
  const isTicked = /[^-~/>!?\s]/.test(inside);
  const mark = {
    offset: contentOffset + 1,
    length: inside.length,
    done: isTicked ? inside : "x",
    open: isTicked ? " " : inside,
  };
  return { isTicked, mark, text: content.slice(match[0].length) };
}

export interface Label extends Located<string> {
  name: string;
  field: StoryField | undefined;
  isEmphasised: boolean;
}

const LABEL = /^(?:(\*\*|__)([^*_:：]{1,60})(?:[:：]\1|\1\s?[:：]|\1$)|([\p{L} '’-]{1,40})[:：](?!\/\/))\s*/u;

/** "**Priority:** high", "Priority: high", or a heading, whose value is on the lines below. */
export function labelOf(line: Line): Label | undefined {
  const { kind, content, contentOffset } = line;
  if (kind !== "heading" && kind !== "item" && kind !== "text") return undefined;
  const match = LABEL.exec(content);
  const isBare = kind === "heading" || (kind === "text" && meaningOf("story", content) === "criteria");
  if (!match && !isBare) return undefined;
  const [name, length] = match ? [match[2] ?? match[3] ?? "", match[0].length] : [content, content.length];
  return {
    name,
    field: meaningOf("story", withoutRemark(name)),
    isEmphasised: kind === "heading" || Boolean(match?.[1]),
    value: content.slice(length),
    offset: contentOffset + length,
  };
}

/** "3. Notes (optional)" is "Notes". */
export function withoutRemark(name: string): string {
  return name.replace(/^[\d.]+\s/, "").replace(/\([^()]*\)$/, "");
}

export interface Titled {
  id: string;
  /** The id without its number: "us" for US-001. */
  prefix: string;
  title: string;
  /** A colon or a dash sets the id apart from the title. */
  isSetApart: boolean;
}

const NUMBER = String.raw`\d+(?:[.-]\d+)*[a-z]?`;
const ID = new RegExp(
  String.raw`^\[?((?:user )?\p{L}{1,12}(?:[-_][A-Z][A-Z\d]{0,11}){0,3}[-‑–_ ]?#?)?(${NUMBER})\]?(\s*[:：.)]\s+|\s*[:：]|\s+[-–—|]\s+|\s+|$)`,
  "iu",
);

/** Splits "US-001: Title", "**[T3]** Title", "Story 1.2 - Title" and "`any id`: Title". */
export function splitId(text: string): Titled | undefined {
  const spanned = /^(`+)(?!`) ?(.{1,200}?) ?\1: (.+)$/.exec(text);
  if (spanned) return { id: spanned[2] ?? "", prefix: "`", title: spanned[3] ?? "", isSetApart: true };
  const plain = text.replace(/^[\p{So}\p{Mn}\s]+/u, "").replace(/^\*\*(.+?)\*\*/, "$1");
  const match = ID.exec(plain);
  if (!match) return undefined;
  const [whole, start = "", number = "", separator = ""] = match;
  const prefix = start.replace(/[-‑–_ #]+$/, "").toLowerCase();
  // "Add 3 tests" has no id.
  if (/ #?$/.test(start) && !meaningOf("prefix", prefix)) return undefined;
  const id = (start + number).replace(/ ?#|[ ‑–]/g, "-");
  return { id, prefix, title: plain.slice(whole.length), isSetApart: /\S/.test(separator) };
}

/** The lines' own text. If all of it is one quote, that is unwrapped. */
export function proseOf(lines: string[]): string {
  const filled = lines.filter((line) => line.trim());
  const isQuote = filled.every((line) => line.startsWith(">"));
  return (isQuote ? lines.map((line) => line.replace(/^> ?/, "")) : lines).join("\n").trim();
}
