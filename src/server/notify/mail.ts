import { z } from "zod";
import { messageOf } from "@/core/errors";
import { MAIL_SECURITIES } from "@/core/notify/channels";
import { DeliveryError } from "../outbox/delivery";
import type { Platform } from "../services";

export const MAIL_KEY = "mailServer";
export const NO_MAIL_SERVER = "No mail server is set. An admin can set one under Settings, Notifications.";
const TIMEOUT_MS = 15_000;

export const mailServerSchema = z.object({
  host: z
    .string()
    .trim()
    .regex(/^[\w.-]{1,253}$|^[\da-f]*:[\da-f]*:[\da-f:]*$/i, "Give a host with no scheme or port"),
  port: z.number().int().min(1).max(65_535),
  security: z.enum(MAIL_SECURITIES).default("starttls"),
  from: z.email(),
  user: z.string().trim().max(300).default(""),
  password: z.string().max(1_000).optional(),
});

export async function readMailServer({ db, vault }: Platform) {
  const row = await db.serverValue.findUnique({ where: { key: MAIL_KEY } });
  return row && mailServerSchema.parse(JSON.parse(vault.open(String(row.value))));
}

/** Only an admin names the mail server, so it may be a private one. */
export async function sendMail(platform: Platform, mail: { id: string; to: string; subject: string; text: string }) {
  const server = await readMailServer(platform);
  if (!server) throw new DeliveryError(NO_MAIL_SERVER, "never");
  const { host, port, security, from, user, password } = server;
  const { createTransport } = await import("nodemailer");
  const transport = createTransport({
    ...{ host, port, secure: security === "tls", requireTLS: security === "starttls", ignoreTLS: security === "none" },
    ...{ connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: 4 * TIMEOUT_MS },
    auth: user ? { user, pass: password } : undefined,
  });
  const { id, ...message } = mail;
  try {
    await transport.sendMail({
      ...message,
      from: { name: "Ralph Fleet", address: from },
      messageId: `<${id}@${from.split("@").at(-1)}>`,
      headers: { "Auto-Submitted": "auto-generated" },
    });
  } catch (error) {
    // In SMTP a code from 500 up is final.
    const isFinal = error instanceof Error && "responseCode" in error && Number(error.responseCode) >= 500;
    throw new DeliveryError(`The mail server: ${messageOf(error)}`, isFinal ? "never" : { afterMs: 0 });
  }
}
