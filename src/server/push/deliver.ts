import { Agent } from "node:https";
import { messageOf } from "@/core/errors";
import type { PushSubscription } from "../database/generated/client";
import { vetAddress } from "../outbox/guard";
import type { Platform } from "../services";
import { loadVapidKeys } from "./keys";

/** What public/sw.js shows. A tap opens `path`. */
export interface PushMessage {
  title: string;
  body: string;
  path: string;
}

const DAY_SECONDS = 86_400;
const GONE = [404, 410];

/** Whether the push service took the message. A subscription that it no longer knows is dropped. */
export async function deliver(
  platform: Platform,
  { endpoint, sealedKeys }: PushSubscription,
  message: PushMessage,
): Promise<boolean> {
  const { config, db, vault, logger } = platform;
  const { sendNotification, WebPushError } = await import("web-push");
  // The sender's contact. Push services accept only https.
  const subject = config.publicUrl.replace(/^http:/, "https:");
  const options = { vapidDetails: { subject, ...(await loadVapidKeys(platform)) }, TTL: DAY_SECONDS, timeout: 10_000 };
  try {
    const agent = new Agent({ lookup: await vetAddress(db, endpoint) });
    const keys = JSON.parse(vault.open(sealedKeys));
    await sendNotification({ endpoint, keys }, JSON.stringify(message), { ...options, agent });
    return true;
  } catch (error) {
    const status = error instanceof WebPushError ? error.statusCode : null;
    if (status && GONE.includes(status)) await db.pushSubscription.deleteMany({ where: { endpoint } });
    // Not the whole error: the endpoint in it is what lets a sender reach the device.
    logger.warn(
      { service: new URL(endpoint).host, status, cause: messageOf(error) },
      "A notification was not delivered",
    );
    return false;
  }
}
