import type { RunState } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { everyChoice } from "@/core/profiles/choice";
import { type Recipe, recipeFor, unknownProfile, whyUntrusted } from "@/core/profiles/profile";
import type { Choice } from "@/core/profiles/route";
import type { SettingsLayer } from "@/core/settings";
import { requireUsableAgent } from "../run/agent-choice";
import type { Services } from "../services";

function requireRecipe({ accounting }: Services, choice: Choice, personId: string | null): Recipe {
  const recipe = recipeFor(accounting.catalog.profiles, choice, personId);
  if (!recipe) throw new UserError("bad_input", unknownProfile(choice.profile));
  return recipe;
}

/** The agent of the profile that these settings choose; null if they choose none. */
export function profileAgent(
  services: Services,
  { profile, ladder }: SettingsLayer,
  personId: string | null,
): string | null {
  const name = profile ?? ladder?.[0];
  return name ? requireRecipe(services, { profile: name, model: null }, personId).agent : null;
}

/** Refuses a profile or an agent that is not there, and a step or a story that `layer`, the run's own settings, makes up. */
export async function requireChoices(
  services: Services,
  projectId: string,
  run: RunState,
  layer: SettingsLayer,
  personId: string | null,
): Promise<void> {
  const { storyProfiles = {}, stepProfiles = {} } = layer;
  const story = Object.keys(storyProfiles).find((name) => !run.stories.some(({ key }) => key === name));
  if (story !== undefined)
    throw new UserError("bad_input", `A profile is set for "${story}", but the run has no such story.`);
  const step = Object.keys(stepProfiles).find((name) => !Object.hasOwn(run.workflow.steps, name));
  if (step !== undefined) {
    const steps = Object.keys(run.workflow.steps).join(", ");
    throw new UserError("bad_input", `A profile is set for the step "${step}", but the workflow has only ${steps}.`);
  }
  for (const choice of everyChoice(run)) {
    const recipe = requireRecipe(services, choice, personId);
    const problem = whyUntrusted(recipe, projectId);
    if (problem) throw new UserError("forbidden", problem);
    await requireUsableAgent(services, { name: recipe.agent, command: recipe.command });
  }
}
