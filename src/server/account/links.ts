import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { namedActor } from "../auth/actor";
import { hashSecret, unexpired } from "../auth/issued-secret";
import { hashPassword } from "../auth/password";
import type { Transaction } from "../database/client";
import { parseInput } from "../operation";
import { createInvitedAccount } from "../people/create-account";
import type { Platform } from "../services";
import { storePassword } from "./change-password";
import { nameSchema, newPasswordSchema } from "./fields";

const linkSchema = z.object({ token: z.string().catch("") });

function deadLink(): UserError {
  return new UserError(
    "not_found",
    "This link has been used, has expired or was withdrawn. Ask an admin for a new one.",
  );
}

async function findLink(db: Transaction, input: unknown) {
  const where = { hash: hashSecret(parseInput(linkSchema, input).token), ...unexpired() };
  const invitation = await db.invitation.findFirst({ where });
  if (invitation) return { purpose: "invitation", email: invitation.email, invitation } as const;
  const reset = await db.resetLink.findFirst({ where, include: { user: true } });
  if (reset) return { purpose: "reset", email: reset.user.email, reset } as const;
  throw deadLink();
}

/** These two are not operations, as nobody is signed in yet: the link's token is the permission. */
export async function describeLink({ db }: Platform, input: unknown) {
  const { purpose, email } = await findLink(db, input);
  return { purpose, email };
}
export type LinkDescription = Awaited<ReturnType<typeof describeLink>>;

export async function redeemLink({ db, bus }: Platform, input: unknown, address: string): Promise<void> {
  const link = await findLink(db, input);
  const passwordHash = await hashPassword(parseInput(z.object({ password: newPasswordSchema }), input).password);
  const user = await db.$transaction(async (tx) => {
    if (link.purpose === "invitation") {
      const { name } = parseInput(z.object({ name: nameSchema }), input);
      return createInvitedAccount(tx, link.invitation, { name, passwordHash }, address);
    }
    const { hash, user } = link.reset;
    if ((await tx.resetLink.deleteMany({ where: { hash } })).count === 0) return null;
    await storePassword(tx, user.id, passwordHash);
    const summary = "Set a new password with a reset link";
    await recordAudit(tx, namedActor(user, address), { action: "account.password_reset", summary });
    return user;
  });
  if (!user) throw deadLink();
  await announceAccessChange(bus, user.id);
}
