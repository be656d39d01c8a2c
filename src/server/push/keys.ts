import type { VapidKeys } from "web-push";
import type { Platform } from "../services";

const KEY = "push-keys";

/** Made once: every subscription is bound to the public key. */
export async function loadVapidKeys({ db, vault }: Platform): Promise<VapidKeys> {
  let row = await db.serverValue.findUnique({ where: { key: KEY } });
  if (!row) {
    const { generateVAPIDKeys } = await import("web-push");
    await db.serverValue.createMany({
      data: { key: KEY, value: vault.seal(JSON.stringify(generateVAPIDKeys())) },
      skipDuplicates: true,
    });
    row = await db.serverValue.findUniqueOrThrow({ where: { key: KEY } });
  }
  return JSON.parse(vault.open(String(row.value)));
}
