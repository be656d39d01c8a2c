import type { SettingsLayer } from "@/core/settings";
import type { Transaction } from "../database/client";
import { applyPatch, type Patch } from "./patch";

/** Changes a layer that is kept as a server value, under its row's lock. Answers with the audit entry's words. */
export async function patchStoredLayer(tx: Transaction, key: string, patch: Patch) {
  const [stored] = await tx.$queryRaw<{ value: SettingsLayer }[]>`
    INSERT INTO "ServerValue" (key, value) VALUES (${key}, '{}')
    ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING value`;
  const { next, ...change } = applyPatch(stored?.value ?? {}, patch);
  await tx.serverValue.update({ where: { key }, data: { value: next } });
  return change;
}
