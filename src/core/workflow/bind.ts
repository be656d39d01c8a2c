import { posix } from "pathe";
import { repositoryPathSchema } from "../checks";
import { UserError } from "../errors";
import { listSome } from "../text";
import { expand } from "./placeholders";
import { findStep, type Workflow } from "./schema";

export interface Choices {
  /** By option id. */
  options: Record<string, string>;
  /** By flag. */
  switches: string[];
  /** The step to start at, instead of the entry point. */
  step?: string;
}

export function requireStep(workflow: Workflow, step: string): string {
  if (findStep(workflow, step)) return step;
  const steps = listSome(Object.keys(workflow.steps), 12);
  throw new UserError("bad_input", `The workflow ${workflow.id} has no step "${step}". Its steps are: ${steps}.`);
}

function chooseValues({ id, options }: Workflow, given: Choices["options"]): Record<string, string> {
  const unknown = Object.keys(given).find((name) => !options.some((option) => option.id === name));
  if (unknown !== undefined) throw new UserError("bad_input", `The workflow ${id} has no option "${unknown}".`);
  return Object.fromEntries(
    options.map((option) => {
      const value = Object.hasOwn(given, option.id) ? given[option.id] : option.default;
      if (typeof value === "string") return [option.id, value];
      throw new UserError("bad_input", `The workflow ${id} needs ${option.flag} ${option.valueName}.`);
    }),
  );
}

/** A path of the workflow's, as git spells it. */
export function resolvePath(template: string, values: Record<string, string>): string {
  const path = expand(template, (piece) => (piece.type === "option" ? values[piece.name] : "."));
  const parsed = repositoryPathSchema.safeParse(posix.normalize(path));
  if (parsed.success) return parsed.data;
  throw new UserError("bad_input", `The workflow's path ${JSON.stringify(path)} is not one inside the repository.`);
}

/** A workflow that names no documents most likely keeps its plan in a file that an option names. */
function guessDocuments(values: Record<string, string>): string[] {
  return Object.values(values)
    .filter((value) => /^\S+\.(md|txt)$/i.test(value))
    .flatMap((value) => repositoryPathSchema.safeParse(value).data ?? []);
}

/** The workflow as one run has it: with its options' values, its switches thrown and its paths filled in. */
export function bindWorkflow(workflow: Workflow, choices: Choices): Workflow {
  const values = chooseValues(workflow, choices.options);
  const switches = choices.switches.map((flag) => {
    const found = workflow.switches.find((own) => own.flag === flag);
    if (!found) throw new UserError("bad_input", `The workflow ${workflow.id} has no switch ${flag}.`);
    return found;
  });
  const resolve = (template: string) => resolvePath(template, values);
  const steps = Object.entries(workflow.steps).map(([id, step]) => [
    id,
    {
      ...step,
      interactive: step.interactive || switches.some(({ interactive }) => interactive.includes(id)),
      promptFile: step.promptFile && resolve(step.promptFile),
      requires: step.requires.map(resolve),
      guards: step.guards.map((guard) => ("path" in guard ? { ...guard, path: resolve(guard.path) } : guard)),
    },
  ]);
  const { documents, checklists } = workflow;
  return {
    ...workflow,
    values,
    steps: Object.fromEntries(steps),
    stopBefore: switches.find(({ stopBefore }) => stopBefore)?.stopBefore ?? null,
    documents: documents.length > 0 ? documents.map(resolve) : guessDocuments(values),
    checklists: checklists && { ...checklists, file: resolve(checklists.file) },
  };
}
