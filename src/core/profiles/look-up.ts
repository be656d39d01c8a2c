import { findPayer, type Means } from "./payer";
import { type Profile, recipeFor, unknownProfile, whyUntrusted } from "./profile";
import type { Choice, Route } from "./route";

export type LookedUp = Omit<Route, "isFallback"> | { problem: string };

export function lookUp(profiles: readonly Profile[], means: Means, choice: Choice): LookedUp {
  const recipe = recipeFor(profiles, choice, means.personId);
  if (!recipe) return { problem: unknownProfile(choice.profile) };
  const problem = whyUntrusted(recipe, means.projectId);
  if (problem) return { problem };
  const payer = findPayer(recipe, means);
  return "problem" in payer ? payer : { profile: choice.profile, agent: recipe.agent, model: recipe.model, payer };
}
