import type { GuardEntry, StepEntry, WorkflowFile } from "./file-schema";
import { expand } from "./placeholders";
import {
  type Guard,
  type Origin,
  REQUEST_FORMS,
  type RequestSource,
  STOP_ERROR,
  STOP_OK,
  type Step,
  type Workflow,
} from "./schema";

/** `plan-file` gives `--planfile`. */
export const flagOf = (optionId: string) => `--${optionId.toLowerCase().replace(/[-_]/g, "")}`;

/** The route that a key of `transition-guards` stands for. */
export function routeOfTransition(transition: string, step: string): string | null {
  if (transition.startsWith("route:")) return transition.slice("route:".length);
  if (transition === "continue") return step;
  return transition === "stop-ok" ? STOP_OK : transition === "stop-error" ? STOP_ERROR : null;
}

function toGuard(entry: GuardEntry, step: string, guarded: string[]): Guard {
  const { to = guarded, "on-fail": onFail, route, note, summary, ...condition } = entry;
  const otherwise = onFail === "error" ? STOP_ERROR : onFail === "continue" ? step : (route ?? step);
  return { ...condition, to, otherwise, note: (onFail === "error" ? summary : note) ?? note ?? summary ?? null };
}

function toStep(file: WorkflowFile, id: string, entry: StepEntry): Step {
  const waysOut = [...Object.keys(file.prompts).filter((other) => other !== id), STOP_OK];
  const byTransition = Object.entries(entry["transition-guards"]).flatMap(([transition, guards]) =>
    guards.map((guard) => toGuard(guard, id, [routeOfTransition(transition, id) ?? id])),
  );
  const template = entry.prompt ?? "";
  return {
    title: entry.title,
    kind: entry.kind,
    prompt: file.stories
      ? template
      : expand(template, (piece) => (piece.type === "partial" ? file.partials[piece.name]?.trimEnd() : undefined)),
    promptFile: entry.prompt_file ?? null,
    fallback: entry["fallback-route"] ?? id,
    interactive: entry.is_interactive,
    profile: entry.profile ?? null,
    approval: entry.approval,
    requires: entry.requires,
    guards: [...byTransition, ...entry.guards.map((guard) => toGuard(guard, id, waysOut))],
  };
}

function toRequest({ request }: WorkflowFile): RequestSource | null {
  const { runtime, file, inline } = request ?? {};
  if (runtime) return { kind: "runtime", forms: REQUEST_FORMS.filter((form) => runtime[form]) };
  if (file) return { kind: "file", path: file.path };
  return inline === undefined ? null : { kind: "inline", text: inline };
}

/** For a file in which `findFaults` found nothing. */
export function fromFile(file: WorkflowFile, origin: Origin): Workflow {
  const { checklists } = file;
  return {
    id: file.workflow_id,
    title: file.title,
    description: file.description.trim(),
    hidden: file.hidden,
    origin,
    entrypoint: file.entrypoint,
    routes: file.stories ?? null,
    partials: file.stories ? file.partials : {},
    steps: Object.fromEntries(Object.entries(file.prompts).map(([id, entry]) => [id, toStep(file, id, entry)])),
    options: Object.entries(file.options).map(([id, option]) => ({
      id,
      flag: flagOf(id),
      help: option.help,
      valueName: option.value_name,
      default: option.default ?? null,
    })),
    switches: Object.entries(file.switches).map(([id, { help, stop_before, interactive }]) => ({
      flag: `--${id}`,
      help,
      stopBefore: stop_before ?? null,
      interactive,
    })),
    request: toRequest(file),
    maxIterations: file.max_iterations,
    stopsOnPromise: file.stop_on_promise,
    documents: file.documents,
    checklists: checklists
      ? { ...checklists, lists: Object.entries(checklists.lists).map(([name, list]) => ({ name, ...list })) }
      : null,
    mainBranch: file.main_branch ?? null,
    values: {},
    stopBefore: null,
  };
}
