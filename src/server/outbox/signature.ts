import { randomBytes } from "node:crypto";

/** In the form that the libraries of Standard Webhooks read. */
export const newWebhookSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

export async function signerOf(secret: string) {
  const { Webhook } = await import("standardwebhooks");
  return new Webhook(secret);
}
