import type { Draft } from "./draft";
import { readJson, readJsonLines } from "./json/read";
import { MAX_PRD_BYTES, TOO_LARGE, UNSTORABLE } from "./limits";
import { fillInIds } from "./made-up-ids";
import { Refusal } from "./refusal";
import type { PrdFile } from "./types";

type Reader = (text: string) => Draft;

/** Null for Markdown. */
export function jsonReaderOf({ path, text }: PrdFile): Reader | null {
  if (/\.(jsonl|ndjson)$/i.test(path)) return text.trimStart().startsWith("[") ? readJson : readJsonLines;
  if (/\.(md|markdown)$/i.test(path)) return null;
  return /\.json[c5]?$/i.test(path) || /^[[{/]/.test(text.trimStart()) ? readJson : null;
}

export function readWith(reader: Reader, text: string): Draft {
  if (text.length > MAX_PRD_BYTES || new TextEncoder().encode(text).length > MAX_PRD_BYTES) {
    throw new Refusal(0, TOO_LARGE);
  }
  const unstorable = text.search(UNSTORABLE);
  if (unstorable >= 0) throw new Refusal(unstorable, "This is not text. Save the file as UTF-8.");
  if (!text.trim()) throw new Refusal(0, "The file is empty, so it has no stories.");
  const draft = reader(text);
  fillInIds(draft.stories);
  return draft;
}
