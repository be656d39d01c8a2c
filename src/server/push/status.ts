import { z } from "zod";
import { defineOperation } from "../operation";
import { endpointSchema, userIdOf } from "./fields";
import { loadVapidKeys } from "./keys";

export const getPushStatus = defineOperation({
  permission: "account:manage",
  input: z.object({ endpoint: endpointSchema.nullable() }),
  async run(context, { endpoint }) {
    const userId = userIdOf(context.actor);
    const subscribed =
      endpoint !== null && (await context.db.pushSubscription.count({ where: { endpoint, userId } })) > 0;
    return { publicKey: (await loadVapidKeys(context)).publicKey, subscribed };
  },
});
