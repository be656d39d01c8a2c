import { findAgent } from "../agents";
import { type CredentialKind, slotsFor } from "../agents/credentials";
import type { PromptVia } from "../agents/definition";
import type { Choice } from "./route";

/** Belongs to a person, and is private until shared. An `ownerId` of null is the server's owner. */
export interface Owned {
  id: string;
  name: string;
  ownerId: string | null;
  ownerName: string;
  isShared: boolean;
  /** The projects that its owner maintains. Null: all of them. */
  maintained: string[] | null;
}

export interface Credential extends Owned {
  agent: string;
  kind: CredentialKind;
  /** Whose key it is, for an agent that serves several providers. */
  provider: string | null;
  workerId: string | null;
  baseUrl: string | null;
  /** Its payer's key. */
  key: string;
}

/** How to start an agent. */
export interface Recipe {
  agent: string;
  command: string | null;
  promptVia: PromptVia | null;
  model: string | null;
  flags: string[];
  /** Null: that of whoever starts the run. */
  credentialId: string | null;
}

export interface Profile extends Owned, Recipe {}

/** A command, flags or an address can do what only a project's maintainer may allow, so they count only from one. */
export function whyUntrusted(item: Recipe | Profile | Credential, projectId: string | null): string | null {
  if (!("maintained" in item) || projectId === null || (item.maintained?.includes(projectId) ?? true)) return null;
  const power =
    "baseUrl" in item ? item.baseUrl && "an address" : item.command ? "a command" : item.flags.length > 0 && "flags";
  const why = `it has ${power} of its own, and ${item.ownerName} is not a maintainer here`;
  return power
    ? `The ${"baseUrl" in item ? "credential" : "profile"} "${item.name}" cannot be used in this project: ${why}.`
    : null;
}

export function mayUse({ ownerId, isShared }: Owned, personId: string | null): boolean {
  return isShared || ownerId === personId;
}

/** Whether it signs this agent in for this model. One provider's key is never sent to another. */
export function fits({ agent: name, kind, provider }: Credential, recipe: Pick<Recipe, "agent" | "model">): boolean {
  const agent = name === recipe.agent && findAgent(name);
  if (!agent) return false;
  const slot = slotsFor(agent, recipe.model).find((each) => each.kind === kind);
  return kind === "worker_login" || (slot !== undefined && (slot.provider ?? null) === provider);
}

/** The providers that an agent takes such a secret of. Null stands for its own service. */
export function providersFor(agentName: string, kind: CredentialKind): (string | null)[] {
  const slots = findAgent(agentName)?.credentials.filter((slot) => slot.kind === kind) ?? [];
  return [...new Set(slots.map(({ provider }) => provider ?? null))];
}

/** A person's own goes before a shared one of the same name. */
function findProfile(profiles: readonly Profile[], name: string, personId: string | null): Profile | undefined {
  const named = profiles.filter((profile) => profile.name === name && mayUse(profile, personId));
  return named.find(({ ownerId }) => ownerId === personId) ?? named[0];
}

const PLAIN = { command: null, promptVia: null, model: null, flags: [], credentialId: null };

/** Null if it names neither a profile that the person may use nor an agent. */
export function recipeFor(profiles: readonly Profile[], choice: Choice, personId: string | null): Recipe | null {
  if (choice.profile === null) return { ...PLAIN, agent: choice.agent, command: choice.command, model: choice.model };
  const isAgent = choice.profile !== "command" && findAgent(choice.profile);
  const recipe = isAgent ? { ...PLAIN, agent: choice.profile } : findProfile(profiles, choice.profile, personId);
  return recipe ? { ...recipe, model: choice.model ?? recipe.model } : null;
}

export function unknownProfile(name: string | null): string {
  return `There is no profile "${name}" that is shared or belongs to whoever starts the run. \`ralph-fleet agent list\` shows them.`;
}

export const CREDENTIAL_KIND_LABELS: Record<CredentialKind, string> = {
  api_key: "API key",
  subscription: "Subscription token",
  worker_login: "Worker's login",
};
