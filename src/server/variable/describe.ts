import { looksSecret } from "@/core/secrets/looks-secret";
import { REDACTED } from "@/core/secrets/redact";
import type { Variable } from "../database/generated/client";
import type { Vault } from "../services";

type Stored = Pick<Variable, "isSecret" | "sealed"> | null;

/** For the audit history. A variable that was or becomes a secret shows no value on either side. */
export function describeVariableChange(vault: Vault, name: string, before: Stored, after: Stored) {
  const isSecret = before?.isSecret || after?.isSecret;
  function side(stored: Stored) {
    if (!stored) return {};
    const value = isSecret ? REDACTED : vault.open(stored.sealed);
    return { value: looksSecret(name, value) ? REDACTED : value, isSecret: stored.isSecret };
  }
  return { before: side(before), after: side(after) };
}
