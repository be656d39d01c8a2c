import { z } from "zod";
import { UserError } from "@/core/errors";
import { idSchema } from "../account/fields";
import { requireBrowser } from "../account/sessions";
import { recordAudit } from "../audit/record";
import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { Identity } from "../database/generated/client";
import { defineOperation } from "../operation";

export async function tieIdentity(tx: Transaction, actor: Actor, identity: Identity): Promise<void> {
  await tx.identity.create({ data: identity });
  const { providerId, subject } = identity;
  await recordAudit(tx, actor, {
    action: "account.provider_connected",
    summary: `Connected their account at ${providerId}`,
    data: { after: { providerId, subject } },
  });
}

/** For a person who is signed in, and so needs no verified address. False if the identity is someone else's. */
export async function connectProvider(tx: Transaction, actor: Actor, identity: Identity): Promise<boolean> {
  const { providerId, subject, userId } = identity;
  const holder = await tx.identity.findFirst({ where: { providerId, subject } });
  if (holder) return holder.userId === userId;
  await tx.identity.deleteMany({ where: { providerId, userId } });
  await tieIdentity(tx, actor, identity);
  return true;
}

export const disconnectProvider = defineOperation({
  permission: "account:manage",
  input: z.object({ providerId: idSchema }),
  async run({ db, bus, actor }, { providerId }) {
    const { id: userId } = requireBrowser(actor);
    await db.$transaction(async (tx) => {
      const { count } = await tx.identity.deleteMany({ where: { providerId, userId } });
      if (count === 0) throw new UserError("not_found", "Your account is not connected to that provider.");
      if (await tx.user.findFirst({ where: { id: userId, passwordHash: null, identities: { none: {} } } })) {
        throw new UserError("conflict", "This is your only way to sign in.");
      }
      const summary = `Disconnected their account at ${providerId}`;
      await recordAudit(tx, actor, { action: "account.provider_disconnected", summary });
    });
    bus.emit("changed", "people");
  },
});
