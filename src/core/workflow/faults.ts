import Handlebars from "handlebars";
import { messageOf } from "../errors";
import { listSome, oneLine } from "../text";
import { type GuardEntry, MAX_WORKFLOW_CHARS, type StepEntry, type WorkflowFile } from "./file-schema";
import { flagOf, routeOfTransition } from "./from-file";
import { placeholdersOf } from "./placeholders";
import { isStop, REQUEST_FORMS } from "./schema";

const MAX_PLACEHOLDERS = 200;
const MAX_REQUESTS = 10;

type Path = (string | number)[];

export interface Fault {
  path: Path;
  message: string;
  /** The text within the value that is at fault. */
  quote?: string;
}

/** Finds what a schema cannot: names that refer to nothing, and keys that do not go together. */
class Inspection {
  readonly faults: Fault[] = [];

  constructor(private readonly file: WorkflowFile) {}

  #refuse(path: Path, message: string, quote?: string): void {
    this.faults.push({ path, message, quote });
  }

  #step(path: Path, id: string | undefined, quote?: string): void {
    const { prompts } = this.file;
    if (id === undefined || Object.hasOwn(prompts, id)) return;
    this.#refuse(path, `There is no prompt "${id}". The prompts are: ${listSome(Object.keys(prompts), 12)}`, quote);
  }

  #route(path: Path, route: string | undefined, quote?: string): void {
    if (route !== undefined && !isStop(route)) this.#step(path, route, quote);
  }

  #template(path: Path, template: string, place: "prompt" | "partial" | "path"): void {
    const { options, partials, request, stories } = this.file;
    if (stories) {
      try {
        Handlebars.parse(template);
      } catch (error) {
        this.#refuse(path, `It is not a Handlebars template. ${oneLine(messageOf(error))}`);
      }
      return;
    }
    for (const piece of placeholdersOf(template)) {
      const refuse = (why: string) => this.#refuse(path, `${piece.source} ${why}`, piece.source);
      if (piece.type === "invalid") refuse(piece.why);
      else if (piece.type === "option") {
        if (!Object.hasOwn(options, piece.name)) refuse("names no entry of options");
      } else if (place === "path") {
        if (piece.type !== "projectDir") refuse("cannot be part of a path");
      } else if (piece.type === "partial") {
        if (place === "partial") refuse("cannot stand in another partial");
        else if (!Object.hasOwn(partials, piece.name)) refuse("names no entry of partials");
      } else if (piece.type === "route") this.#route(path, piece.route, piece.source);
      else if (piece.type === "request" && !request) refuse('needs a top-level "request"');
    }
  }

  #guard(path: Path, guard: GuardEntry): void {
    if ("path" in guard) this.#template([...path, "path"], guard.path, "path");
    for (const [index, route] of (guard.to ?? []).entries()) this.#route([...path, "to", index], route);
    this.#route([...path, "route"], guard.route);
    if (guard["on-fail"] === "route" && !guard.route) this.#refuse([...path, "on-fail"], 'It needs a "route"');
  }

  /** Partials and placeholders multiply, so a short file could make a prompt of any size. */
  #size(path: Path, template: string): void {
    const { partials } = this.file;
    const used = placeholdersOf(template).flatMap((piece) =>
      piece.type === "partial" && Object.hasOwn(partials, piece.name) ? (partials[piece.name] ?? "") : [],
    );
    const parts = [template, ...used];
    if (parts.reduce((sum, part) => sum + part.length, 0) > MAX_WORKFLOW_CHARS) {
      this.#refuse(path, "With its partials it is too long");
      return;
    }
    const pieces = parts.flatMap(placeholdersOf);
    if (pieces.length > MAX_PLACEHOLDERS || pieces.filter(({ type }) => type === "request").length > MAX_REQUESTS) {
      this.#refuse(path, `It may have ${MAX_PLACEHOLDERS} placeholders, and the request ${MAX_REQUESTS} times`);
    }
  }

  #storyStep(path: Path, id: string, step: StepEntry): void {
    const kind = id === this.file.stories?.review ? "review" : "work";
    if (step.kind !== kind) this.#refuse([...path, "kind"], `In this story loop it must be "${kind}"`);
    const routing = {
      "fallback-route": step["fallback-route"],
      prompt_file: step.prompt_file,
      requires: step.requires.length,
      guards: step.guards.length,
      "transition-guards": Object.keys(step["transition-guards"]).length,
    };
    for (const [key, value] of Object.entries(routing)) {
      if (value) this.#refuse([...path, key], 'It cannot be used in a workflow with "stories"');
    }
  }

  #prompt(id: string, step: StepEntry): void {
    const path = ["prompts", id];
    if (isStop(id)) this.#refuse(path, `"${id}" is a route, and cannot be a prompt's id`);
    if (!step.prompt?.trim() && !step.prompt_file) this.#refuse([...path, "prompt"], "It is required");
    this.#template([...path, "prompt"], step.prompt ?? "", "prompt");
    if (this.file.stories) {
      this.#storyStep(path, id, step);
      return;
    }
    this.#size([...path, "prompt"], step.prompt ?? "");
    if (step.kind === "review") this.#refuse([...path, "kind"], 'Only a workflow with "stories" has one. Use "read"');
    if (!step["fallback-route"]) this.#refuse([...path, "fallback-route"], "It is required");
    this.#route([...path, "fallback-route"], step["fallback-route"]);
    this.#template([...path, "prompt_file"], step.prompt_file ?? "", "path");
    for (const [index, file] of step.requires.entries()) this.#template([...path, "requires", index], file, "path");
    for (const [index, guard] of step.guards.entries()) this.#guard([...path, "guards", index], guard);
    for (const [transition, guards] of Object.entries(step["transition-guards"])) {
      const here = [...path, "transition-guards", transition];
      const route = routeOfTransition(transition, id);
      if (route === null) this.#refuse(here, "Use continue, stop-ok, stop-error or route:ID");
      else this.#route(here, route);
      for (const [index, guard] of guards.entries()) this.#guard([...here, index], guard);
    }
  }

  #flags(): void {
    const { options, switches } = this.file;
    const owners = new Map(Object.keys(switches).map((id) => [`--${id}`, id]));
    for (const id of Object.keys(options)) {
      const other = owners.get(flagOf(id));
      if (other) this.#refuse(["options", id], `"${other}" has the flag ${flagOf(id)} too`);
      owners.set(flagOf(id), id);
    }
    for (const [id, { stop_before, interactive }] of Object.entries(switches)) {
      this.#step(["switches", id, "stop_before"], stop_before);
      for (const [index, step] of interactive.entries()) this.#step(["switches", id, "interactive", index], step);
    }
  }

  #request(): void {
    const { request } = this.file;
    if (!request) return;
    const { runtime, file, inline } = request;
    if ([runtime, file, inline].filter((form) => form !== undefined).length !== 1) {
      this.#refuse(["request"], "Give exactly one of runtime, file and inline");
    } else if (runtime && !REQUEST_FORMS.some((form) => runtime[form])) {
      this.#refuse(["request", "runtime"], "Set at least one of argv, stdin and file_flag to true");
    }
  }

  run(): Fault[] {
    const { entrypoint, prompts, stories, partials, documents, checklists, main_branch, request } = this.file;
    this.#step(["entrypoint"], entrypoint);
    this.#flags();
    this.#request();
    for (const [id, step] of Object.entries(prompts)) this.#prompt(id, step);
    for (const [name, template] of Object.entries(partials)) this.#template(["partials", name], template, "partial");
    for (const [key, step] of Object.entries(stories ?? {})) this.#step(["stories", key], step);
    for (const [index, path] of documents.entries()) this.#template(["documents", index], path, "path");
    this.#template(["checklists", "file"], checklists?.file ?? "", "path");
    this.#step(["checklists", "step"], checklists?.step);
    this.#step(["main_branch", "resolve"], main_branch?.resolve);
    for (const [key, value] of Object.entries({ request, checklists, main_branch })) {
      if (stories && value) this.#refuse([key], 'It cannot be used in a workflow with "stories"');
    }
    return this.faults;
  }
}

export const findFaults = (file: WorkflowFile) => new Inspection(file).run();
