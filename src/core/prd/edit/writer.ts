import type { DraftStory, Source } from "../draft";
import type { Planned } from "./plan";

export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

export type Written<Kind extends Source> = DraftStory & { source: Kind };

/** `blocks` is the other side of `dependsOn`, which some files spell out. */
export type Wanted = Planned & { blocks: string[] };
export type Field = Exclude<keyof Wanted, "id" | "passes" | "stage">;

/** How one form of file is changed. What it cannot express it leaves out, and the reading afterwards finds that. */
export interface Writer<Kind extends Source> {
  spanOf(story: Written<Kind>): Span;
  /** For a form with fixed places: adds those that `added` needs. */
  makeRoom?(stories: Written<Kind>[], added: Planned[]): Splice[];
  /** Puts stories with just an id and a title after `last`, in its likeness. */
  append(last: Written<Kind>, stories: Planned[]): Splice[];
  remove(stories: Written<Kind>[]): Splice[];
  update(story: Written<Kind>, wanted: Wanted, fields: Field[]): Splice[];
}

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

export function splice(text: string, splices: Splice[]): string {
  const pieces: string[] = [];
  let copiedTo = 0;
  for (const { start, end, text: replacement } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(text.slice(copiedTo, Math.max(start, copiedTo)), replacement);
    copiedTo = Math.max(copiedTo, end);
  }
  return pieces.join("") + text.slice(copiedTo);
}

export function newlineOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** The white space that ends at `offset`. */
export function gapBefore(text: string, offset: number): string {
  let start = offset;
  while (/[ \t\r\n]/.test(text[start - 1] ?? "")) start--;
  return text.slice(start, offset);
}

export function matchAt(text: string, offset: number, sticky: RegExp): string {
  sticky.lastIndex = offset;
  return sticky.exec(text)?.[0] ?? "";
}

/** Removes whole lines with the narrower of the gaps around them, so that their neighbours stay as far apart. */
export function removeLines(text: string, { start, end }: Span): Splice {
  const before = gapBefore(text, start).replace(/^[ \t]+/, "");
  const after = matchAt(text, end, /\s*[\r\n]/y);
  const takesAfter = end + after.length < text.length && (after.length < before.length || !before);
  return takesAfter ? { start, end: end + after.length, text: "" } : { start: start - before.length, end, text: "" };
}
