import { z } from "zod";
import { emailSchema } from "../account/fields";
import { recordAudit } from "../audit/record";
import { tokenIdOf } from "../auth/actor";
import { issueSecret } from "../auth/issued-secret";
import { defineOperation } from "../operation";
import { findActivePerson } from "./find";

const RESET_DAYS = 1;

/** The old password holds until the link is used. */
export const issueReset = defineOperation({
  permission: "server:configure",
  input: z.object({ email: emailSchema }),
  async run({ db, actor, config }, { email }) {
    const { secret, stored } = issueSecret(RESET_DAYS);
    await db.$transaction(async (tx) => {
      const { id: userId } = await findActivePerson(tx, email);
      const data = { userId, ...stored, issuedById: actor.id, tokenId: tokenIdOf(actor) };
      await tx.resetLink.upsert({ where: { userId }, create: data, update: data });
      await recordAudit(tx, actor, { action: "person.reset_issued", summary: `Issued a reset link for ${email}` });
    });
    return { link: `${config.publicUrl}/join?token=${secret}`, expiresAt: stored.expiresAt.getTime() };
  },
});
