import { z } from "zod";
import { findAgent } from "@/core/agents";
import { type CredentialKind, credentialKindsOf } from "@/core/agents/credentials";
import { UserError } from "@/core/errors";
import { targetOfUrl } from "@/core/network/hosts";
import type { Credential } from "@/core/profiles/profile";

export const credentialNameSchema = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,60}$/u, "Use one line of up to 60 characters");

/** A line break that came along with a pasted key would make it a wrong key. */
export const secretSchema = z
  .string()
  .trim()
  .regex(/^[\x21-\x7e]{8,8192}$/, "A key or token is one word of at least 8 characters. Paste it alone");

export const baseUrlSchema = z
  .string()
  .trim()
  .regex(/^[\x21-\x7e]{1,500}$/, { error: "Use an http or https URL", abort: true })
  .refine(targetOfUrl, "Use an http or https URL")
  .refine((url) => !/[@?#]/.test(url), "Leave out any password and query: the address is shown to others")
  .nullable();

const KIND_NAMES = { api_key: "an API key", subscription: "a subscription token", worker_login: "a worker's login" };

export function requireKind(agentName: string, kind: CredentialKind): void {
  const agent = findAgent(agentName);
  if (!agent) throw new UserError("bad_input", `"${agentName}" is not a known agent.`);
  if (!credentialKindsOf(agent).includes(kind))
    throw new UserError("bad_input", `${agent.label} does not sign in with ${KIND_NAMES[kind]}.`);
}

/** For the audit history. */
export function publicFields(
  credential: Pick<Credential, "name" | "agent" | "kind" | "provider" | "baseUrl" | "isShared">,
) {
  const { name, agent, kind, provider, baseUrl, isShared } = credential;
  return { name, agent, kind, provider, baseUrl, isShared };
}
