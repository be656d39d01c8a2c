import { withoutUndefined } from "@/core/collections";
import type { StoryFields } from "@/core/prd/edit/changes";
import type { PrdStory } from "@/core/prd/types";
import { oneLine } from "@/core/text";
import { badInput } from "../failures";
import { openPrompt } from "../output/ask";
import { plain, stderr } from "../output/terminal";
import type { StoryFlags } from "../program/prd-commands";

export function fieldsOf(flags: StoryFlags): StoryFields {
  const { title, priority, description, dependsOn, notes, acceptance, label, check } = flags;
  const checks = check?.map((command) => ({ command }));
  const fields = {
    title,
    priority,
    description,
    dependsOn,
    notes,
    acceptanceCriteria: acceptance,
    labels: label,
    checks,
  };
  return withoutUndefined(fields);
}

/** Asks for the title, the priority and the criteria where `given` lacks them. A story's own stand ready to be edited. */
export async function askForFields(given: StoryFields, story?: PrdStory): Promise<StoryFields> {
  const prompt = openPrompt();
  async function ask(question: string, own = ""): Promise<string> {
    const answering = prompt.ask(question);
    const shown = oneLine(plain(own));
    prompt.reader.write(shown);
    const answer = await answering;
    if (answer === null) throw badInput("Cancelled. Nothing was changed.");
    return answer === shown ? own : answer.trim();
  }
  const fields = { ...given };
  try {
    while (!fields.title) fields.title = await ask("Title: ", story?.title);
    while (fields.priority === undefined) {
      const answer = await ask(story ? "Priority: " : "Priority (Enter for last): ", story && String(story.priority));
      if (!answer || answer === String(story?.priority)) break;
      if (/^\d{1,6}$/.test(answer)) fields.priority = Number(answer);
      else stderr.line("Use a whole number. Lower goes first.");
    }
    if (!fields.acceptanceCriteria) {
      stderr.line("Criteria, one a line. An empty line ends them.");
      const criteria: string[] = [];
      for (const own of story?.acceptanceCriteria ?? []) criteria.push(await ask("- ", own));
      for (let more = await ask("- "); more; more = await ask("- ")) criteria.push(more);
      fields.acceptanceCriteria = criteria.filter(Boolean);
    }
    return fields;
  } finally {
    prompt.reader.close();
  }
}
