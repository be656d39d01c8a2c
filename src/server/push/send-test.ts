import { z } from "zod";
import { UserError } from "@/core/errors";
import { testLimit } from "../notify/test-limit";
import { defineOperation } from "../operation";
import { deliver } from "./deliver";
import { endpointSchema, userIdOf } from "./fields";

export const sendTest = defineOperation({
  permission: "account:manage",
  input: z.object({ endpoint: endpointSchema }),
  async run(context, { endpoint }) {
    const subscription = await context.db.pushSubscription.findUnique({
      where: { endpoint, userId: userIdOf(context.actor) },
    });
    if (!subscription) throw new UserError("not_found", "This device is not subscribed. Turn notifications on first.");
    await testLimit.spend(subscription.userId);
    const message = { title: "Notifications work", body: "This is how Ralph Fleet will reach you.", path: "/" };
    if (await deliver(context, subscription, message)) return;
    throw new UserError("conflict", "The browser's push service did not take the message. The server's log says why.");
  },
});
