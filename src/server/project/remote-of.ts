import type { Project } from "../database/generated/client";
import { addressGuard } from "../hub/address-guard";
import type { Remote } from "../hub/remote";
import type { Platform } from "../services";

type Origin = Pick<Project, "sourceKind" | "source" | "sealedCredential" | "usesServerLogin">;

export function remoteOf({ db, vault }: Pick<Platform, "db" | "vault">, origin: Origin): Remote {
  const { sourceKind, source, sealedCredential, usesServerLogin } = origin;
  return {
    sourceKind,
    source,
    usesServerLogin,
    credential: sealedCredential === null ? null : JSON.parse(vault.open(sealedCredential)),
    guard: addressGuard(db, usesServerLogin),
  };
}
