import { findAgent, isModelCredential } from "../agents";
import { billingOf, slotsFor } from "../agents/credentials";
import type { AgentDefinition } from "../agents/definition";
import { type Credential, fits, mayUse, type Recipe, whyUntrusted } from "./profile";
import type { Billing, Payer } from "./route";

interface KeyedVariable {
  name: string;
  /** Of its value. */
  key(): string;
}

/** All that could pay for a run's iterations. */
export interface Means {
  runId: string;
  /** Null: no project in particular. */
  projectId: string | null;
  /** Who started it. Null is the server's owner. */
  personId: string | null;
  credentials: readonly Credential[];
  runVariables: readonly KeyedVariable[];
  projectVariables: readonly KeyedVariable[];
  /** The connected workers whose user lets runs borrow their login to this agent. */
  workersWithLogin(agent: string): string[];
}

export type Found = Payer | { problem: string };

export const loginKey = (agent: string, workerId: string | null) => `login:${agent}:${workerId ?? ""}`;

/** A login is taken for a plan's if the agent knows plans. The worker says afterwards what it really was. */
function loginBilling(agentName: string): Billing {
  return findAgent(agentName)?.credentials.some(({ kind }) => kind === "subscription") ? "subscription" : "api";
}

function payerOf(credential: Credential, { projectId }: Means): Found {
  const problem = whyUntrusted(credential, projectId);
  if (problem) return { problem };
  const { id, name, ownerName, agent, kind, key, workerId } = credential;
  const billing = kind === "worker_login" ? loginBilling(agent) : kind === "api_key" ? "api" : "subscription";
  return {
    key,
    label: `${ownerName}'s credential "${name}"`,
    billing,
    source: "credential",
    credentialId: id,
    workerId,
  };
}

function fromVariables(
  agent: AgentDefinition,
  model: string | null,
  variables: readonly KeyedVariable[],
  source: "run" | "project",
) {
  const names = [...agent.providerVariables, ...slotsFor(agent, model).map(({ variable }) => variable)];
  // A custom command may wrap any agent.
  const found =
    names.length === 0
      ? variables.find(({ name }) => isModelCredential(name))
      : names.map((wanted) => variables.find(({ name }) => name === wanted)).find(Boolean);
  if (!found) return null;
  const isPlan = billingOf(agent, [found.name], model) === "subscription";
  const label = `the ${source}'s ${found.name}`;
  const billing = isPlan ? "subscription" : "api";
  return { key: found.key(), label, billing, source, credentialId: null, workerId: null } satisfies Payer;
}

/** A worker's login that nobody has been given is the server's owner's. */
function unassignedLogin(agent: AgentDefinition, { personId, credentials, workersWithLogin }: Means): Found {
  const assigned = credentials.filter((own) => own.agent === agent.name && own.workerId !== null);
  const isFree = (id: string) => assigned.every(({ workerId }) => workerId !== id);
  const workerId = assigned.length === 0 ? null : workersWithLogin(agent.name).find(isFree);
  if (personId !== null || workerId === undefined) {
    const advice =
      "Add a credential on the Agents page, have one shared with you, or give a key with --env. Then resume.";
    return { problem: `Whoever started the run has no credential for ${agent.label}. ${advice}` };
  }
  const label = `the worker's ${agent.label} login`;
  const key = loginKey(agent.name, workerId);
  return { key, label, billing: loginBilling(agent.name), source: "worker", credentialId: null, workerId };
}

/** In order: the profile's credential, the run's variables, its starter's own, the project's, a shared one, a worker's login. */
export function findPayer(recipe: Recipe, means: Means): Found {
  const { credentials, personId } = means;
  if (recipe.credentialId !== null) {
    const named = credentials.find(({ id }) => id === recipe.credentialId);
    const advice = "Choose another profile, then resume.";
    if (!named || !mayUse(named, personId))
      return { problem: `The profile's credential is no longer shared. ${advice}` };
    return fits(named, recipe)
      ? payerOf(named, means)
      : { problem: `"${named.name}" is no key for ${recipe.model}. ${advice}` };
  }
  const agent = findAgent(recipe.agent);
  const stored = (matches: (credential: Credential) => boolean) => {
    const credential = credentials.find((each) => fits(each, recipe) && matches(each));
    return credential ? payerOf(credential, means) : null;
  };
  const payer =
    agent &&
    (fromVariables(agent, recipe.model, means.runVariables, "run") ??
      stored(({ ownerId }) => ownerId === personId) ??
      fromVariables(agent, recipe.model, means.projectVariables, "project") ??
      stored(({ isShared }) => isShared));
  if (payer) return payer;
  if (agent?.login && slotsFor(agent, recipe.model).length > 0) return unassignedLogin(agent, means);
  const key = `run:${means.runId}:${recipe.agent}`;
  return { key, label: "the agent", billing: "none", source: "none", credentialId: null, workerId: null };
}
