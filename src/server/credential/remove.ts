import { z } from "zod";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findOwned } from "../profile/owned";
import { publicFields } from "./fields";

/** The profiles that name it go with it, so that none of them turns to another's money unasked. */
export const removeCredential = defineOperation({
  permission: "account:manage",
  input: z.object({ id: z.string() }),
  async run(context, { id }) {
    const { catalog } = context.accounting;
    await catalog.change(async (tx) => {
      const before = await findOwned(context, catalog.credentials, id, "delete");
      const profiles = catalog.profiles.filter(({ credentialId }) => credentialId === id).map(({ name }) => name);
      await tx.credential.delete({ where: { id } });
      await recordAudit(tx, context.actor, {
        action: "credential.deleted",
        summary: `Deleted ${before.ownerName}'s credential "${before.name}"`,
        data: { before: { ...publicFields(before), profiles } },
      });
    });
  },
});
