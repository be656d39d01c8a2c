import type { Draft } from "./draft";
import { readJson, readJsonLines } from "./json/read";
import { MAX_PRD_BYTES, TOO_LARGE, UNSTORABLE } from "./limits";
import { fillInIds } from "./made-up-ids";
import { readMarkdown } from "./markdown/read";
import { Refusal } from "./refusal";
import type { PrdFile } from "./types";

/** The file's stories, whatever its format. Throws a Refusal. */
export function readDraft(file: PrdFile): Draft {
  const { text } = file;
  if (text.length > MAX_PRD_BYTES || new TextEncoder().encode(text).length > MAX_PRD_BYTES) {
    throw new Refusal(0, TOO_LARGE);
  }
  const unstorable = text.search(UNSTORABLE);
  if (unstorable >= 0) throw new Refusal(unstorable, "This is not text. Save the file as UTF-8.");
  if (!text.trim()) throw new Refusal(0, "The file is empty, so it has no stories.");
  const draft = readerOf(file)(text);
  fillInIds(draft.stories);
  return draft;
}

function readerOf({ path, text }: PrdFile): (text: string) => Draft {
  if (/\.(jsonl|ndjson)$/i.test(path)) return readJsonLines;
  if (/\.(md|markdown)$/i.test(path)) return readMarkdown;
  return /\.json[c5]?$/i.test(path) || /^[[{/]/.test(text.trimStart()) ? readJson : readMarkdown;
}
