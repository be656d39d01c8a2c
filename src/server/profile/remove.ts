import { z } from "zod";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { profileFields } from "./fields";
import { findOwned } from "./owned";

export const removeProfile = defineOperation({
  permission: "account:manage",
  input: z.object({ id: z.string() }),
  async run(context, { id }) {
    const { catalog } = context.accounting;
    await catalog.change(async (tx) => {
      const before = await findOwned(context, catalog.profiles, id, "delete");
      await tx.profile.delete({ where: { id } });
      const summary = `Deleted ${before.ownerName}'s profile ${before.name}`;
      await recordAudit(tx, context.actor, {
        action: "profile.deleted",
        summary,
        data: { before: profileFields(before) },
      });
    });
  },
});
