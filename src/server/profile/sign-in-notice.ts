import { findAgent } from "@/core/agents";
import { namedChoice, runChoice } from "@/core/profiles/choice";
import { recipeFor } from "@/core/profiles/profile";
import type { Settings } from "@/core/settings";
import type { Variable } from "@/protocol/job";
import type { Context } from "../operation";
import { actorMeans, billFor } from "./bill";

/** Said at the start, since the run itself finds out only after the set-up and the checks on its base. */
export async function signInNotice(context: Context, projectId: string, settings: Settings, variables: Variable[]) {
  const { catalog } = context.accounting;
  const [rung] = settings.ladder;
  const choice = rung ? namedChoice(rung) : runChoice(settings);
  const recipe = recipeFor(catalog.profiles, choice, await catalog.personOf(context.actor));
  const agent = recipe && findAgent(recipe.agent);
  if (!recipe || !agent?.credentials.length || !context.workers.has(agent.name)) return null;
  if (billFor(recipe, await actorMeans(context, projectId, variables))) return null;
  return `Nothing signs ${agent.label} in yet, so the run will wait at its first iteration. ${agent.signInHelp}`;
}
