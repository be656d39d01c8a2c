import { UserError } from "../errors";
import { blankStory } from "../prd/blank-story";
import type { KeyedStory } from "../selection";
import { cleanText, keepStart, oneLine, storable } from "../text";
import type { Workflow } from "./schema";

export const STANDING_KEY = "TASK";
export const MAX_REQUEST_CHARS = 500_000;

/** `given` is the caller's request or, for a workflow that names a file, that file's text. */
export function chooseRequest({ id, request }: Workflow, given: string | undefined): string {
  if (request?.kind === "runtime" || request?.kind === "file") {
    const text = cleanText(storable(given ?? ""));
    if (text.length > MAX_REQUEST_CHARS) throw new UserError("bad_input", "The request is too long for a prompt.");
    if (text.trim() !== "") return text;
    const lack = request.kind === "file" ? `its request in ${request.path}, which is missing or empty` : "a request";
    throw new UserError("bad_input", `The workflow ${id} needs ${lack}.`);
  }
  if (given !== undefined) throw new UserError("bad_input", `The workflow ${id} takes no request.`);
  return request?.text ?? "";
}

/** The one story of a run without a PRD. */
export function standingStory(workflow: Workflow, request: string): KeyedStory {
  const [firstLine = workflow.title] = /[^\s#].*/.exec(request) ?? [];
  const title = keepStart(oneLine(firstLine), 100);
  return {
    key: STANDING_KEY,
    definition: { ...blankStory({ id: STANDING_KEY, title, description: request, priority: 1 }), prdPath: null },
  };
}

/** What the run and its branch are named after, unless a person names them. */
export function namesakeOf(workflow: Workflow, { definition }: KeyedStory): string {
  return definition.description === "" ? workflow.id : definition.title;
}
