import { z } from "zod";
import { defineOperation } from "../operation";
import { endpointSchema, userIdOf } from "./fields";
import { loadVapidKeys } from "./keys";

export const getPushStatus = defineOperation({
  permission: "account:manage",
  input: z.object({ endpoint: endpointSchema.nullable() }),
  async run(context, { endpoint }) {
    const userId = userIdOf(context.actor);
    const select = { projectIds: true, topics: true };
    const interests =
      endpoint === null ? null : await context.db.pushSubscription.findFirst({ where: { endpoint, userId }, select });
    return { publicKey: (await loadVapidKeys(context)).publicKey, subscribed: interests !== null, interests };
  },
});
