import type { Located } from "./draft";
import { quote, Refusal } from "./refusal";
import { isBlank, meaningOfPhrase } from "./spellings";

const MAX_TITLE_LENGTH = 200;

export function readPriority({ value, offset }: Located<string>): number | null {
  if (isBlank(value)) return null;
  const number = /^[^\p{L}\d]{0,8}?(?:p-?|priority |phase[ -]?)?(-?\d{1,15}(?:\.\d+)?)/iu.exec(value)?.[1];
  const priority = number ?? meaningOfPhrase("priority", value);
  if (priority !== undefined) return Number(priority);
  throw new Refusal(
    offset,
    `The priority ${quote(value)} is not known. Use a number, P0 to P4, or high, medium or low.`,
  );
}

/** The ids in "US-1, US-2 (the schema) and US-3", or in code spans. */
export function splitIds({ value, offset }: Located<string>): Located<string>[] {
  const spans = codeSpans(value);
  const rest = value.replace(CODE_SPAN, ",").replace(/\([^()]*\)|[*[\]]/g, "");
  const words = rest.split(/[,;，、&+\n]|\band\b/i).map((part) => part.trim().replace(/\.$/, ""));
  return [...spans, ...words.filter((word) => !isBlank(word))].map((id) => ({ value: id, offset }));
}

export function namesStories(text: string): boolean {
  return splitIds({ value: text, offset: 0 }).every(({ value }) => !/\s/.test(value));
}

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;

export function codeSpans(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map((match) => (match[2] ?? "").trim());
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** A title for a story that has only a description. */
export function titleFrom(description: string): string {
  const characters = [...oneLine(description.split("\n", 1)[0]?.slice(0, 4 * MAX_TITLE_LENGTH) ?? "")];
  return characters.length > MAX_TITLE_LENGTH
    ? `${characters.slice(0, MAX_TITLE_LENGTH).join("")}…`
    : characters.join("");
}

export function paragraphs(parts: string[]): string {
  return parts.filter(Boolean).join("\n\n");
}
