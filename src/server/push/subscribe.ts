import { z } from "zod";
import { recordAudit } from "../audit/record";
import { interestsSchema } from "../notify/interests";
import { defineOperation } from "../operation";
import { endpointSchema, userIdOf } from "./fields";

function keySchema(bytes: number) {
  return z
    .base64url()
    .refine((key) => Buffer.byteLength(key, "base64url") === bytes, `Expected a key of ${bytes} bytes`);
}

export const subscribe = defineOperation({
  permission: "account:manage",
  input: z.object({ endpoint: endpointSchema, p256dh: keySchema(65), auth: keySchema(16) }),
  async run({ db, vault, actor }, { endpoint, ...keys }) {
    const stored = {
      userId: userIdOf(actor),
      sealedKeys: vault.seal(JSON.stringify(keys)),
      ...interestsSchema.parse({}),
    };
    await db.$transaction(async (tx) => {
      await tx.pushSubscription.upsert({ where: { endpoint }, create: { endpoint, ...stored }, update: stored });
      await recordAudit(tx, actor, {
        action: "push.subscribed",
        summary: "Turned notifications on for a device",
        data: { service: new URL(endpoint).host },
      });
    });
  },
});
