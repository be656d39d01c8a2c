import { z } from "zod";
import { emailSchema } from "../account/fields";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import type { Transaction } from "../database/client";
import { defineOperation } from "../operation";
import { findPerson } from "./find";

export async function revokeEverything(tx: Transaction, userId: string): Promise<void> {
  const where = { userId };
  await tx.session.deleteMany({ where });
  await tx.apiToken.deleteMany({ where });
  await tx.pushSubscription.deleteMany({ where });
  await tx.resetLink.deleteMany({ where });
}

/** For a lost laptop or a leaked token. The person can sign in again. */
export const signPersonOut = defineOperation({
  permission: "server:configure",
  input: z.object({ email: emailSchema }),
  async run({ db, bus, actor }, { email }) {
    const { id } = await findPerson(db, email);
    await db.$transaction(async (tx) => {
      await revokeEverything(tx, id);
      const summary = `Signed ${email} out everywhere, and revoked their tokens`;
      await recordAudit(tx, actor, { action: "person.signed_out", summary });
    });
    await announceAccessChange(bus, id);
  },
});
