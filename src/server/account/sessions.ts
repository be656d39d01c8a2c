import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { type Actor, namedActor, type UserActor } from "../auth/actor";
import { SESSION_SECONDS } from "../auth/session";
import type { Transaction } from "../database/client";
import { defineOperation } from "../operation";
import type { Platform } from "../services";
import { idSchema } from "./fields";

/** What would outlast a token is not for a token to do, or its expiry would mean nothing. */
export function requireBrowser(actor: Actor): UserActor & { sessionId: string } {
  if (actor.kind === "user" && actor.sessionId) return { ...actor, sessionId: actor.sessionId };
  throw new UserError("conflict", "This is done in the dashboard, signed in as a person, and not with a token.");
}

/** `method` is "password" or a provider's id. Gives the session's id. */
export async function startSession(
  tx: Transaction,
  user: { id: string; name: string },
  method: string,
  address: string,
): Promise<string> {
  await tx.session.deleteMany({ where: { userId: user.id, expiresAt: { lt: new Date() } } });
  const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
  const { id } = await tx.session.create({ data: { userId: user.id, method, address, expiresAt } });
  const summary = `Signed in with ${method === "password" ? "a password" : method}`;
  await recordAudit(tx, namedActor(user, address), { action: "account.signed_in", summary, data: { method } });
  return id;
}

export async function recordRefusal(
  db: Transaction,
  { email, method, address }: { email: string | null; method: string; address: string },
  reason: string,
): Promise<void> {
  const stranger: Actor = { kind: "stranger", id: null, name: email ?? "Unknown", address };
  const summary = `Was refused a sign-in: ${reason}`;
  await recordAudit(db, stranger, { action: "account.sign_in_refused", summary, data: { method } });
}

export async function endSession({ db, bus }: Platform, actor: Actor, userId: string, id: string): Promise<void> {
  await db.$transaction(async (tx) => {
    const { count } = await tx.session.deleteMany({ where: { id, userId } });
    if (count > 0) await recordAudit(tx, actor, { action: "account.signed_out", summary: "Signed a browser out" });
  });
  await announceAccessChange(bus, userId);
}

export const signBrowserOut = defineOperation({
  permission: "account:manage",
  input: z.object({ sessionId: idSchema }),
  run: (context, { sessionId }) => endSession(context, context.actor, requireBrowser(context.actor).id, sessionId),
});
