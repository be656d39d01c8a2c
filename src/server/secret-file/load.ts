import type { SecretFile } from "@/core/project/files";
import type { Vault } from "../services";

export function openFiles(vault: Vault, rows: { path: string; sealed: string }[]): SecretFile[] {
  return rows.map(({ path, sealed }) => ({ path, base64: vault.open(sealed) }));
}
