import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { hashSecret } from "../auth/issued-secret";
import { defineOperation } from "../operation";

/** For signing in again: what the person's earlier token has set up, expired or not, lasts as long as the one sent. */
export const succeedToken = defineOperation({
  permission: "account:manage",
  input: z.object({ earlier: z.string().max(200) }),
  async run({ db, actor }, input) {
    const successor = actor.token && (await db.apiToken.findFirst({ where: { id: actor.token.id, projectId: null } }));
    if (!successor) throw new UserError("conflict", "Send a personal token that is not limited to a project.");
    await db.$transaction(async (tx) => {
      const earlier = await tx.apiToken.findFirst({
        where: { hash: hashSecret(input.earlier), userId: successor.userId },
      });
      if (!earlier) throw new UserError("not_found", "You have no such token.");
      const move = { where: { tokenId: earlier.id }, data: { tokenId: successor.id } };
      await tx.trigger.updateMany(move);
      await tx.startLabel.updateMany(move);
      await tx.channel.updateMany(move);
      await tx.invitation.updateMany(move);
      await tx.resetLink.updateMany(move);
      const summary = `Moved what the token ${earlier.name} had set up to a new one`;
      const data = { before: move.where, after: move.data };
      await recordAudit(tx, actor, { action: "token.succeeded", summary, data });
    });
  },
});
