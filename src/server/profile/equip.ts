import { findAgent } from "@/core/agents";
import { type AgentCredential, variableFor } from "@/core/agents/credentials";
import { endpointsIn, PROVIDERS } from "@/core/agents/providers";
import type { TokenPrices } from "@/core/agents/spending";
import { currentChoice } from "@/core/engine/routing";
import type { ActiveJob } from "@/core/engine/state";
import { type Recipe, recipeFor } from "@/core/profiles/profile";
import type { Route } from "@/core/profiles/route";
import type { JobAgent, Variable } from "@/protocol/job";
import type { Session } from "../engine/session";
import type { Catalog, StoredCredential } from "./catalog";

/** A queued iteration's route, with what only its worker needs to know. */
export interface Equipment {
  route: Route;
  recipe: Recipe;
  credential: StoredCredential | undefined;
  reservedUsd: number | undefined;
}

/** Null if the job would no longer be routed as it was, as when its credential has met a limit since. */
export function findEquipment(catalog: Catalog, session: Session, job: ActiveJob): Equipment | null {
  const { route, storyKey, reservedUsd } = job;
  if (!route || storyKey === null) return null;
  const choice = currentChoice(session.state, session.world(), job, session.story(storyKey));
  const recipe = choice && recipeFor(catalog.profiles, choice, catalog.personId(session.loaded.row.startedById));
  const credential = catalog.credentials.find(({ id }) => id === route.payer.credentialId);
  return recipe && { route, recipe, credential, reservedUsd };
}

function reveal({ kind, name, value }: StoredCredential): AgentCredential {
  if (kind === "worker_login") return { kind };
  if (value === null) throw new Error(`The credential "${name}" cannot be decrypted. Replace it on the Agents page.`);
  return { kind, value };
}

export function describeAgent(
  { state }: Session,
  { route, recipe, credential, reservedUsd }: Equipment,
  prices: TokenPrices | null,
): JobAgent {
  return {
    name: route.agent,
    command: recipe.command,
    model: route.model,
    flags: recipe.flags,
    promptVia: recipe.promptVia ?? "stdin",
    credential: credential ? reveal(credential) : null,
    // One with nothing reserved is not expected to be billed by the token. If it is after all, the run's limit binds.
    budgetUsd: reservedUsd ?? Math.max(state.settings.maxCostUsd - (state.costUsd ?? 0), 0.01),
    prices,
  };
}

/**
 * A stored credential goes only to the address that its owner gave it.
 * Otherwise whoever may set a run's or a project's variables could have it sent to a server of their own.
 */
export function withOwnEndpoint(variables: Variable[], { route, credential }: Equipment): Variable[] {
  const agent = findAgent(route.agent);
  if (!credential || !agent) return variables;
  const dropped = new Set([
    ...agent.providerVariables,
    ...PROVIDERS.map(({ baseUrlVariable }) => baseUrlVariable),
    ...endpointsIn(Object.fromEntries(variables.map(({ name, value }) => [name, value]))).map(({ name }) => name),
  ]);
  // A key that was meant for one of those addresses must not go to the provider's instead.
  for (const { baseUrlVariable, keyVariables } of PROVIDERS) {
    if (variables.some(({ name, value }) => name === baseUrlVariable && value))
      for (const name of keyVariables) dropped.add(name);
  }
  const { kind, baseUrl } = credential;
  // A worker says itself where its login may go.
  const key = kind === "worker_login" ? null : variableFor(agent, kind, route.model);
  const providers = PROVIDERS.filter(({ keyVariables }) => keyVariables.some((name) => name === key));
  const own = baseUrl ? providers.map(({ baseUrlVariable: name }) => ({ name, value: baseUrl, isSecret: false })) : [];
  return [...variables.filter(({ name }) => !dropped.has(name)), ...own];
}
