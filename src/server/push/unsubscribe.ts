import { z } from "zod";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { endpointSchema, userIdOf } from "./fields";

export const unsubscribe = defineOperation({
  permission: "account:manage",
  input: z.object({ endpoint: endpointSchema }),
  async run({ db, actor }, { endpoint }) {
    await db.$transaction(async (tx) => {
      const { count } = await tx.pushSubscription.deleteMany({ where: { endpoint, userId: userIdOf(actor) } });
      if (count > 0)
        await recordAudit(tx, actor, { action: "push.unsubscribed", summary: "Turned notifications off for a device" });
    });
  },
});
