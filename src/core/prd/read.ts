import { type Draft, Refusal, UNSTORABLE } from "./draft";
import { readJson } from "./json/read";
import { MAX_PRD_BYTES, TOO_LARGE } from "./limits";
import type { PrdFile } from "./types";

/** The file's stories, whatever its format. Throws a Refusal. */
export function readDraft({ text }: PrdFile): Draft {
  if (text.length > MAX_PRD_BYTES || new TextEncoder().encode(text).length > MAX_PRD_BYTES) {
    throw new Refusal(0, TOO_LARGE);
  }
  const unstorable = text.search(UNSTORABLE);
  if (unstorable >= 0) throw new Refusal(unstorable, "This is not text. Save the file as UTF-8.");
  if (!text.trim()) throw new Refusal(0, "The file is empty, so it has no stories.");
  return readJson(text);
}
