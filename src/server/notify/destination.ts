import { z } from "zod";
import { CHANNEL_KINDS, type ChannelKind } from "@/core/notify/channels";
import type { Channel } from "../database/generated/client";
import type { Vault } from "../services";

/** Stored sealed. `secret` is ntfy's access token, or what signs a webhook. */
const destinationSchema = z.object({ kind: z.enum(CHANNEL_KINDS), address: z.string(), secret: z.string().optional() });
export type Destination = z.infer<typeof destinationSchema>;

export const openDestination = (vault: Vault, { sealed }: Channel) =>
  destinationSchema.parse(JSON.parse(vault.open(sealed)));

/** ntfy takes JSON at its root, with the topic inside. */
export function splitTopic(address: string) {
  const url = new URL(address);
  const [, root = "/", topic] = /^(.*\/)([\w-]{1,64})\/?$/.exec(url.pathname) ?? [];
  url.pathname = root;
  return { root: url.href, topic };
}

export function findAddressProblem(kind: ChannelKind, address: string): string | null {
  if (kind === "email") return z.email().safeParse(address).success ? null : "Give one e-mail address.";
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return "Give an address that starts with https:// or http://.";
  if (url.username || url.password) return "The address may not hold a name or a password.";
  if (kind === "ntfy" && !splitTopic(address).topic)
    return "End the address with the topic, as in https://ntfy.sh/TOPIC.";
  return null;
}
