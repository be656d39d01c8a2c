import { findAgent } from "@/core/agents";
import { slotsFor } from "@/core/agents/credentials";
import { findPayer, type Means } from "@/core/profiles/payer";
import type { Recipe } from "@/core/profiles/profile";
import type { Billing } from "@/core/profiles/route";
import type { Variable } from "@/protocol/job";
import { openProjectVariables } from "../engine/load";
import type { Context } from "../operation";
import { meansOf } from "./means";

/** What would be billed. Null: nothing signs the agent in. */
export type Bill = { payer: string; billing: Billing } | null;

/** What could pay for a run that the actor started now. */
export async function actorMeans(
  { accounting, workers, actor, db, vault }: Context,
  projectId: string | null = null,
  runVariables: Variable[] = [],
) {
  const startedById = await accounting.catalog.personOf(actor);
  const stored = projectId === null ? [] : await db.variable.findMany({ where: { projectId } });
  return meansOf(accounting.catalog, workers, {
    runId: "",
    projectId,
    startedById,
    runVariables,
    projectVariables: openProjectVariables(vault, stored),
  });
}

export function billFor(recipe: Recipe, means: Means): Bill {
  const payer = findPayer(recipe, means);
  if ("problem" in payer) return null;
  if (payer.source === "worker" && means.workersWithLogin(recipe.agent).length === 0) return null;
  const agent = findAgent(recipe.agent);
  if (payer.source === "none" && agent && slotsFor(agent, recipe.model).length > 0) return null;
  return { payer: payer.label, billing: payer.billing };
}
