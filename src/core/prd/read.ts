import type { Draft } from "./draft";
import { readMarkdown } from "./markdown/read";
import { jsonReaderOf, readWith } from "./read-with";
import type { PrdFile } from "./types";

/** The file's stories, whatever its format. Throws a Refusal. */
export function readDraft(file: PrdFile): Draft {
  return readWith(jsonReaderOf(file) ?? readMarkdown, file.text);
}
