import { randomUUID } from "node:crypto";
import { messageOf, UserError } from "@/core/errors";
import { oneLine, storable } from "@/core/text";
import { defineOperation } from "../operation";
import { findOwn, idSchema } from "./channels";
import { openDestination } from "./destination";
import { notification } from "./notification";
import { sendMessage } from "./send";
import { testLimit } from "./test-limit";

/** Tried once, while the person waits, and then put in their log. */
export const testChannel = defineOperation({
  permission: "account:manage",
  input: idSchema,
  async run(context, { id: channelId }) {
    const channel = await findOwn(context, channelId);
    await testLimit.spend(channel.userId);
    const [id, now] = [randomUUID(), new Date()];
    const message = {
      ...{ type: "test", timestamp: now.toISOString(), path: "/", projectId: null, runId: null, storyKey: null },
      title: "Notifications work",
      body: "This is how Ralph Fleet will reach you.",
    };
    const lastError = await sendMessage(context, openDestination(context.vault, channel), id, message).then(
      () => null,
      (error) => storable(oneLine(messageOf(error))),
    );
    const envelope = { key: id, summary: `${channel.name}: a test`, userId: channel.userId };
    const result = { id, attempts: 1, triedAt: now, lastError, status: lastError === null ? "delivered" : "failed" };
    await context.db.delivery.create({ data: { ...notification.of({ channelId, message }, envelope), ...result } });
    context.bus.emit("changed", "deliveries");
    if (lastError !== null) throw new UserError("conflict", lastError);
  },
});
