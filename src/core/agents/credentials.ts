import type { AgentDefinition, CredentialSlot, Environment, Login } from "./definition";
import { asText, dig, type Fields } from "./json";

export type SecretKind = CredentialSlot["kind"];

/** What signs an agent in. "worker_login" is the login that the worker's owner has on that machine. */
export type AgentCredential = { kind: SecretKind; value: string } | { kind: "worker_login" };
export type CredentialKind = AgentCredential["kind"];

export function credentialKindsOf({ credentials, login }: AgentDefinition): CredentialKind[] {
  return [...new Set(credentials.map(({ kind }) => kind)), ...(login ? (["worker_login"] as const) : [])];
}

/** "openai/gpt-5" names its provider; "gpt-5" does not. */
export function splitModel(model: string | null): { provider: string | null; name: string | null } {
  const [, provider = null, name = model] = /^([^/]+)\/(.+)$/.exec(model ?? "") ?? [];
  return { provider, name };
}

/** The variables that can sign an agent in for this model. None for a provider of which nothing is known here. */
export function slotsFor({ credentials }: AgentDefinition, model: string | null): CredentialSlot[] {
  const { provider } = splitModel(model);
  const general = credentials.filter((slot) => !slot.provider);
  if (provider) return [...credentials.filter((slot) => slot.provider === provider), ...general];
  return general.length > 0 ? general : credentials;
}

/** The variable in which an agent expects a secret of this kind, when it runs this model. */
export function variableFor(agent: AgentDefinition, kind: SecretKind, model: string | null): string | null {
  return slotsFor(agent, model).find((slot) => slot.kind === kind)?.variable ?? null;
}

/** Which kind is billed when an agent has variables of these names, and no credential besides. */
export function billingOf(
  agent: AgentDefinition,
  variableNames: string[],
  model: string | null = null,
): SecretKind | null {
  if (agent.providerVariables.some((name) => variableNames.includes(name))) return "api_key";
  return slotsFor(agent, model).find(({ variable }) => variableNames.includes(variable))?.kind ?? null;
}

/** The hosts of the services that these variables sign an agent in to. */
export function slotHostsIn({ credentials }: AgentDefinition, environment: Environment): string[] {
  return credentials.flatMap(({ variable, hosts = [] }) => (environment[variable] ? hosts : []));
}

/** A login file of the form `{ PROVIDER: { key } }`. Its OAuth entries have no `key`, and are left alone. */
export function readSavedKeys(saved: Fields, slots: CredentialSlot[]): Login {
  const entries = slots.map(({ variable, provider = "" }) => [variable, asText(dig(saved, provider, "key"))]);
  return { variables: Object.fromEntries(entries), expiresAt: null, refreshToken: null };
}
