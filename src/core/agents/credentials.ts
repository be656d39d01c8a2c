import type { AgentDefinition, CredentialSlot } from "./definition";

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

/** The variable in which an agent expects a secret of this kind, when it runs this model. */
export function variableFor(agent: AgentDefinition, kind: SecretKind, model: string | null): string | null {
  const { provider } = splitModel(model);
  const slots = agent.credentials.filter((slot) => slot.kind === kind);
  const slot = slots.find((each) => each.provider === provider) ?? slots.find((each) => !each.provider || !provider);
  return slot?.variable ?? null;
}

/** Which kind is billed when an agent has variables of these names, and no credential besides. */
export function billingOf(agent: AgentDefinition, variableNames: string[]): SecretKind | null {
  if (agent.providerVariables.some((name) => variableNames.includes(name))) return "api_key";
  return agent.credentials.find(({ variable }) => variableNames.includes(variable))?.kind ?? null;
}
