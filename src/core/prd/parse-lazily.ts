import { assemble } from "./assemble";
import { jsonReaderOf, readWith } from "./read-with";
import { explainRefusal } from "./refusal";
import type { Prd, PrdFile } from "./types";

/** `parsePrd` for a command, which loads the Markdown parser and zod only for a file that needs them. */
export async function parsePrdLazily(file: PrdFile): Promise<Prd> {
  const reader = jsonReaderOf(file);
  const draft = reader && explainRefusal(file, () => readWith(reader, file.text));
  if (!draft || draft.stories.some(({ checks }) => checks.length > 0)) return (await import("./parse")).parsePrd(file);
  return explainRefusal(file, () => assemble(file, draft, () => []));
}
