import Handlebars from "handlebars";
import { LRUCache } from "lru-cache";
import { checkName } from "../check-name";
import type { Check } from "../checks";
import { COMPLETION_MARKER } from "../claim";
import { describeAsking, describeConversation } from "../conversation/prompt";
import type { RunState, StoryState } from "../engine/state";
import type { Service } from "../project/services";
import { criteriaOf } from "../proof/verdicts";
import { isFor, steerPrompt } from "../steering/notes";
import { keepStart, listSome, oneLine, takeWithin } from "../text";
import type { Workflow } from "../workflow/schema";
import { commonValues } from "./common-names";
import { renderStep } from "./render-step";
import { ownTemplateFor, withEssentials } from "./template";

/** Bytes for each part that can grow. With the fixed text they keep a prompt under 12 KB beyond the story's own. */
const BUDGET = {
  description: 1_000,
  checks: 800,
  learnings: 2_400,
  dependencies: 1_200,
  failure: 3_200,
  list: 300,
  diff: 7_000,
};

export interface PromptInput {
  run: RunState;
  story: StoryState;
  prd: { name: string; description: string; text?: string };
  /** Left out: the one that the settings name. */
  agent?: { name: string; model: string | null };
  progressPath: string;
  /** The most relevant first. */
  learnings: string[];
  conflicts: string[];
  hasSubmodules?: boolean;
  steeringFile?: string | null;
  /** The text of the step's prompt file. */
  promptFile?: string;
  /** For a review. */
  diff?: { base: string; text: string };
}

const compiled = new LRUCache<string, HandlebarsTemplateDelegate>({ max: 500 });

function compile(template: string): HandlebarsTemplateDelegate {
  const known = compiled.get(template) ?? Handlebars.compile(template, { noEscape: true });
  compiled.set(template, known);
  return known;
}

function render(workflow: Workflow, template: string, values: object): string {
  const partials = Object.fromEntries(Object.entries(workflow.partials).map(([name, text]) => [name, compile(text)]));
  return compile(template)(values, { partials });
}

function describeCheck(check: Check): string {
  const where = check.folder && check.folder !== "." ? ` (in ${check.folder})` : "";
  const name = check.name ? `${checkName(check)}: ` : "";
  return `${name}\`${check.command}\`${where}${check.advisory ? " (advisory)" : ""}`;
}

function describeService({ name, variables = {} }: Service): string {
  return [name, ...Object.keys(variables).map((variable) => `$${variable}`)].join(" ");
}

function describeDependencies({ run, story }: PromptInput): string[] {
  const keys = new Set(story.definition.dependsOn);
  const share = Math.max(120, Math.floor(BUDGET.dependencies / Math.max(keys.size, 1)) - 4);
  return run.stories
    .filter(({ key }) => keys.has(key))
    .map(({ key, commit, definition, outcome }) =>
      keepStart(
        oneLine(`${key}${commit ? ` (${commit.slice(0, 7)})` : ""}: ${definition.title}. ${outcome ?? ""}`),
        share,
      ),
    );
}

function valuesOf(input: PromptInput) {
  const { run, story, prd, diff } = input;
  const { definition, failure } = story;
  const checks = (run.settings.checks ?? []).map((check) => keepStart(describeCheck(check), 300));
  const learnings = [...new Set(input.learnings)].map((text) => keepStart(text, 800));
  return {
    marker: COMPLETION_MARKER,
    asking: describeAsking(run, story),
    prdName: keepStart(prd.name, 200),
    prdPath: definition.prdPath,
    prdDescription: keepStart(prd.description, BUDGET.description),
    progressPath: input.progressPath,
    checks: takeWithin(checks, BUDGET.checks),
    services: keepStart(listSome(run.settings.services.map(describeService)), BUDGET.list),
    hasSubmodules: input.hasSubmodules,
    redChecks: keepStart(listSome(run.redChecks), BUDGET.list),
    // Oldest first, so that a new learning extends the cached part instead of shifting it.
    learnings: takeWithin(learnings, BUDGET.learnings).reverse(),
    dependencies: takeWithin(describeDependencies(input), BUDGET.dependencies),
    taskId: story.key,
    taskTitle: definition.title,
    taskDescription: definition.description,
    criteria: criteriaOf(definition).map((criterion, index) => `${index + 1}. ${criterion}`),
    storyChecks: definition.checks.map(describeCheck),
    notes: definition.notes,
    instructions: story.notes,
    failure: failure && {
      summary: keepStart(failure.summary, BUDGET.list),
      evidence: keepStart(failure.evidence, BUDGET.failure),
    },
    conflicts: keepStart(listSome(input.conflicts, 20), BUDGET.list),
    base: diff?.base,
    diff: diff && keepStart(diff.text, BUDGET.diff),
  };
}

/** For a team's own template: the values with ralph-tui's names beside them, and their shape with nothing left out. */
function ownValuesOf(input: PromptInput) {
  const builtIn = valuesOf(input);
  const values = { ...commonValues(input, builtIn.learnings), ...builtIn };
  return { values, shape: { ...values, failure: { summary: "", evidence: "" } } };
}

export function templateVariables(input: PromptInput): string[] {
  return Object.keys(ownValuesOf(input).shape).sort();
}

function renderStory(input: PromptInput): string {
  const { run, story } = input;
  const template = ownTemplateFor(run, story);
  if (template === null) return render(run.workflow, run.workflow.steps[story.step]?.prompt ?? "", valuesOf(input));
  const { values, shape } = ownValuesOf(input);
  return render(run.workflow, withEssentials(template, shape, run.workflow, story.step), values);
}

export function renderPrompt(input: PromptInput): string {
  const { run, story } = input;
  const prompt = story.walk
    ? renderStep(run.workflow, story, { ...valuesOf(input), conflicts: input.conflicts, promptFile: input.promptFile })
    : renderStory(input);
  const notes = run.steering.filter((note) => isFor(note, story.key));
  // An agent that echoes its prompt must not thereby claim anything.
  return steerPrompt(prompt + describeConversation(run, story), input.steeringFile ?? null, notes).replace(
    new RegExp(`${COMPLETION_MARKER}(?=\\W*$)`, "gim"),
    "$& (the completion tag)",
  );
}
