import { isModelCredential } from "@/core/agents";
import { looksSecret } from "@/core/secrets/looks-secret";
import type { Variable } from "@/protocol/job";
import { badInput } from "../failures";

/** NAME takes its value from the environment and is secret. NAME=VALUE is secret if it looks like a credential. */
export function readVariables(flags: string[] = []): Variable[] {
  const variables = new Map<string, Variable>();
  for (const flag of flags) {
    const [, name, given] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(flag) ?? [];
    // The flag is not shown: it may be a key that was pasted by itself.
    if (!name) throw badInput("--env takes NAME or NAME=VALUE, where NAME has letters, digits and underscores.");
    const value = given ?? process.env[name];
    if (value === undefined)
      throw badInput(`--env ${name}: that variable is not set. Export it, or write ${name}=VALUE.`);
    variables.set(name, {
      name,
      value,
      isSecret: given === undefined || isModelCredential(name) || looksSecret(name, value),
    });
  }
  return [...variables.values()];
}
