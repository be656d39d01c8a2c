import { z } from "zod";
import { UserError } from "@/core/errors";
import { idSchema } from "../account/fields";
import { requireBrowser } from "../account/sessions";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { type Context, defineOperation } from "../operation";

async function revoke({ db, bus, actor }: Context, userId: string, id: string): Promise<void> {
  await db.$transaction(async (tx) => {
    const token = await tx.apiToken.findFirst({ where: { id, userId } });
    if (!token) throw new UserError("not_found", "You have no such token.");
    await tx.apiToken.deleteMany({ where: { id } });
    const data = { id, before: { name: token.name, scope: token.scope } };
    await recordAudit(tx, actor, { action: "token.revoked", summary: `Revoked the token ${token.name}`, data });
  });
  await announceAccessChange(bus, userId);
  // Its channels went with it.
  bus.emit("changed", "deliveries");
}

export const revokeToken = defineOperation({
  permission: "account:manage",
  input: z.object({ tokenId: idSchema }),
  run: (context, { tokenId }) => revoke(context, requireBrowser(context.actor).id, tokenId),
});

/** Any token may end itself, whatever its scope. */
export const revokeCurrentToken = defineOperation({
  permission: "read",
  input: z.void(),
  async run(context) {
    const { actor } = context;
    if (actor.kind !== "user" || !actor.token) throw new UserError("conflict", "No personal token was sent.");
    await revoke(context, actor.id, actor.token.id);
  },
});
