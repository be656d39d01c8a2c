import type { Project } from "../database/generated/client";
import type { Remote } from "../hub/remote";
import type { Vault } from "../services";

export function remoteOf(vault: Vault, { sourceKind, source, sealedCredential, usesServerLogin }: Project): Remote {
  return {
    sourceKind,
    source,
    usesServerLogin,
    credential: sealedCredential === null ? null : JSON.parse(vault.open(sealedCredential)),
  };
}
