// A workflow as the engine and the pages see it. file-schema.ts has the form that people write.

/** The two routes that end a walk. Every other route is the id of a step. */
export const STOP_OK = "no-route-ok";
export const STOP_ERROR = "no-route-error";

export const FILE_GUARDS = ["file_exists", "no_open_box", "open_box"] as const;
export const TEXT_GUARDS = ["file_contains", "file_not_contains"] as const;

export type Condition =
  | { type: "checks_pass" }
  | { type: (typeof FILE_GUARDS)[number]; path: string }
  | { type: (typeof TEXT_GUARDS)[number]; path: string; literal: string };

/** What must hold before a route is followed. */
export type Guard = Condition & {
  /** The routes that it guards. */
  to: string[];
  /** Where to go instead. */
  otherwise: string;
  note: string | null;
};

export interface Step {
  title: string;
  /** Only a "work" step's changes are kept. A "review" answers for a story's criteria; a "read" step just looks. */
  kind: "work" | "review" | "read";
  /** A Handlebars template in a story loop; else text with `{ralph-…}` placeholders. */
  prompt: string;
  /** A file in the repository whose text follows the prompt. It is read afresh for each iteration. */
  promptFile: string | null;
  /** The route of an iteration that emits no loop event. */
  fallback: string;
  interactive: boolean;
  /** The name of an agent profile. */
  profile: string | null;
  /** A person approves the step's result before the walk goes on. */
  approval: boolean;
  /** Files without which the step is not entered. */
  requires: string[];
  guards: Guard[];
}

interface WorkflowOption {
  id: string;
  flag: string;
  help: string;
  valueName: string;
  /** Null: the option must be given. */
  default: string | null;
}

/** A flag without a value, which changes how the steps are walked. */
interface WorkflowSwitch {
  flag: string;
  help: string;
  stopBefore: string | null;
  interactive: string[];
}

export const REQUEST_FORMS = ["argv", "file_flag", "stdin"] as const;
export type RequestForm = (typeof REQUEST_FORMS)[number];

export type RequestSource =
  { kind: "runtime"; forms: RequestForm[] } | { kind: "file"; path: string } | { kind: "inline"; text: string };

/** Where a workflow's text came from. Only saved ones have a version. */
export interface Origin {
  kind: "built_in" | "server" | "project" | "file" | "prompt_mode";
  version: number | null;
}

/** A state machine whose steps are prompts. Each story walks it by itself. */
export interface Workflow {
  id: string;
  title: string;
  description: string;
  hidden: boolean;
  origin: Origin;
  entrypoint: string;
  /**
   * Set in a story loop, which works through a PRD: the step that comes after an attempt that did not land, after a
   * conflict, and for a claim under review. Any other workflow has one standing story, which its steps route.
   */
  routes: { rework: string; conflict: string; review: string } | null;
  /** For a story loop's templates. */
  partials: Record<string, string>;
  steps: Record<string, Step>;
  options: WorkflowOption[];
  switches: WorkflowSwitch[];
  request: RequestSource | null;
  maxIterations: number;
  /** The completion marker counts as `loop-stop:ok`. */
  stopsOnPromise: boolean;
  documents: string[];
  /** Named lists of boxes that a person may add to `file`, for `step` to work through. */
  checklists: { file: string; step: string; lists: { name: string; title: string; items: string[] }[] } | null;
  /** Set if each iteration starts by taking in the main branch. The step `resolve` gets the conflicts. */
  mainBranch: { resolve: string } | null;
  /** In a run: each option's value, and the step before which it stops once. */
  values: Record<string, string>;
  stopBefore: string | null;
}

export function findStep(workflow: Workflow, step: string | null): Step | undefined {
  return step !== null && Object.hasOwn(workflow.steps, step) ? workflow.steps[step] : undefined;
}

export function stepOf(workflow: Workflow, id: string): Step {
  const step = findStep(workflow, id);
  if (!step) throw new Error(`The workflow ${workflow.id} has no step "${id}"`);
  return step;
}

export function isReviewStep(workflow: Workflow, step: string | null): boolean {
  return findStep(workflow, step)?.kind === "review";
}

export function keepsChanges(workflow: Workflow, step: string | null): boolean {
  return findStep(workflow, step)?.kind === "work";
}

export function isReadOnly(workflow: Workflow): boolean {
  return Object.values(workflow.steps).every(({ kind }) => kind !== "work");
}

export function isStop(route: string): boolean {
  return route === STOP_OK || route === STOP_ERROR;
}
