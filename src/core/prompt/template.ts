import { COMPLETION_MARKER } from "../claim";
import type { RunState, StoryState } from "../engine/state";
import { keepsChanges, type Workflow } from "../workflow/schema";
import { inspectTemplate } from "./inspect";

/** What the loop cannot do without, by the variable that shows that a template has it, and the text that adds it. */
const ESSENTIALS = { instructions: "{{> instructions}}\n", failure: "{{> last-attempt}}\n", asking: "\n{{asking}}\n" };
const CLAIM =
  "When every criterion is met and the checks pass, end your final message with {{marker}} and nothing after it.\n";

/** The built-in prompt for a story as one text, to start one's own from. */
export function builtInTemplate({ steps, entrypoint, partials }: Workflow): string {
  const inline = (text: string): string =>
    text.replace(/^\{\{> ([\w-]+)\}\}\n/gm, (_, name) => inline(partials[name] ?? ""));
  return inline(steps[entrypoint]?.prompt ?? "");
}

function complete(template: string, shape: object, partials: Workflow["partials"]): string {
  const used = inspectTemplate(template, shape, partials);
  const missing = Object.entries(ESSENTIALS).filter(([variable]) => !used.has(variable));
  const saysHowToClaim = used.has("marker") || template.includes(COMPLETION_MARKER);
  const parts = missing.map(([, text]) => text).join("");
  return `${template.trimEnd()}\n${parts}${saysHowToClaim ? "" : `\n${CLAIM}`}`;
}

/** A team's own template replaces the work steps of the built-in story loop, and not its review. */
export function ownTemplateFor({ settings, workflow }: RunState, { step }: StoryState): string | null {
  return workflow.routes && workflow.origin.kind === "built_in" && keepsChanges(workflow, step)
    ? settings.promptTemplate
    : null;
}

/** The template with whatever essentials it leaves out added at its end. */
export function withEssentials(template: string, shape: object, workflow: Workflow, step: string): string {
  const text = complete(template, shape, workflow.partials);
  return step === workflow.routes?.conflict ? `${text}{{> conflict}}\n` : text;
}
