import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { hashPassword, verifyPassword } from "../auth/password";
import { createLimit } from "../auth/rate-limit";
import type { Transaction } from "../database/client";
import { defineOperation } from "../operation";
import { newPasswordSchema, passwordSchema } from "./fields";
import { requireBrowser } from "./sessions";

/** Whoever has found a signed-in browser must not get to guess at leisure. */
const guesses = createLimit(10);

/** Signs out every browser but `keptSessionId`. */
export async function storePassword(tx: Transaction, userId: string, passwordHash: string, keptSessionId?: string) {
  await tx.user.update({ where: { id: userId }, data: { passwordHash } });
  await tx.session.deleteMany({ where: { userId, id: { not: keptSessionId } } });
  await tx.resetLink.deleteMany({ where: { userId } });
  await tx.pushSubscription.deleteMany({ where: { userId } });
}

export const changePassword = defineOperation({
  permission: "account:manage",
  input: z.object({ current: passwordSchema, password: newPasswordSchema }),
  async run({ db, bus, actor }, { current, password }) {
    const { id, sessionId } = requireBrowser(actor);
    const user = await db.user.findUniqueOrThrow({ where: { id } });
    // A password of their own would keep them in after the provider has shut them out.
    if (!user.passwordHash) throw new UserError("conflict", "This account has no password. An admin can issue one.");
    await guesses.spend(id);
    if (!(await verifyPassword(current, user.passwordHash))) {
      const summary = "Was refused a new password: the current one is wrong";
      await recordAudit(db, actor, { action: "account.password_refused", summary });
      throw new UserError("bad_input", "The current password is wrong.");
    }
    const passwordHash = await hashPassword(password);
    await db.$transaction(async (tx) => {
      await storePassword(tx, id, passwordHash, sessionId);
      await recordAudit(tx, actor, { action: "account.password_changed", summary: "Changed their password" });
    });
    await guesses.refund(id);
    await announceAccessChange(bus, id);
  },
});
