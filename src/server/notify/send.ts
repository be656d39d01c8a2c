import { z } from "zod";
import type { ChannelKind } from "@/core/notify/channels";
import { plainForDiscord } from "@/core/notify/plain";
import { postJson } from "../outbox/post";
import { signerOf } from "../outbox/signature";
import type { Platform } from "../services";
import { type Destination, splitTopic } from "./destination";
import { sendMail } from "./mail";

export const messageSchema = z.object({
  type: z.string(),
  timestamp: z.string(),
  title: z.string(),
  body: z.string(),
  path: z.string(),
  projectId: z.string().nullable(),
  runId: z.string().nullable(),
  storyKey: z.string().nullable(),
});
export type Message = z.infer<typeof messageSchema>;

/** `id` is the same at every attempt, so a receiver can tell a repeat. */
type Sender = (platform: Platform, to: Destination, message: Message & { id: string; url: string }) => Promise<void>;

const SUPPRESS_EMBEDS = 4;

const SENDERS: Record<ChannelKind, Sender> = {
  slack: async ({ db }, { address }, news) => (await import("./slack")).sendToSlack(db, address, news),

  discord({ db }, { address }, { title, body, url }) {
    // Without it, Discord reports success for a message that it then drops.
    const waiting = new URL(address);
    waiting.searchParams.set("wait", "true");
    const content = `**${plainForDiscord(title)}**\n${plainForDiscord(body)}\n<${url}>`;
    const message = { content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS };
    return postJson(db, waiting.href, JSON.stringify(message));
  },

  ntfy({ db }, { address, secret }, { title, body, url }) {
    const { root, topic } = splitTopic(address);
    const message = { topic, title, message: body, click: url, markdown: false };
    return postJson(db, root, JSON.stringify(message), secret ? { authorization: `Bearer ${secret}` } : {});
  },

  email: (platform, { address }, { id, title, body, url }) =>
    sendMail(platform, { id, to: address, subject: title, text: `${body}\n\n${url}\n` }),

  async webhook({ db }, { address, secret = "" }, { id, type, timestamp, path, ...data }) {
    const [body, now] = [JSON.stringify({ type, timestamp, data }), new Date()];
    await postJson(db, address, body, {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": (await signerOf(secret)).sign(id, now, body),
    });
  },
};

export function sendMessage(platform: Platform, to: Destination, id: string, message: Message): Promise<void> {
  return SENDERS[to.kind](platform, to, { ...message, id, url: platform.config.publicUrl + message.path });
}
