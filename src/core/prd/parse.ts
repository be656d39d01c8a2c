import { assemble } from "./assemble";

import { readDraft } from "./read";
import { explainRefusal } from "./refusal";
import { checksOf } from "./story-checks";
import type { Prd, PrdFile } from "./types";

/** Reads a PRD, or throws a UserError that names the file, the line, the column and the cause. */
export function parsePrd(file: PrdFile): Prd {
  return explainRefusal(file, () => assemble(file, readDraft(file), checksOf));
}
