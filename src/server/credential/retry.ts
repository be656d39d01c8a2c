import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { visibleTo } from "../profile/owned";

/** Ends a credential's cool-down, as when its plan has been topped up. */
export const retryCredential = defineOperation({
  permission: "account:manage",
  input: z.object({ id: z.string() }),
  async run(context, { id }) {
    const {
      actor,
      accounting: { catalog, quotas },
    } = context;
    const credential = visibleTo(context, catalog.credentials, await catalog.personOf(actor)).find(
      (own) => own.id === id,
    );
    if (!credential) throw new UserError("not_found", "That does not exist, or has been deleted.");
    if (!quotas.coolDowns.lift(credential.key)) return;
    const summary = `Ended the wait for ${credential.ownerName}'s credential "${credential.name}"`;
    await quotas.store([credential.key], (tx) => recordAudit(tx, actor, { action: "quota.lifted", summary }));
  },
});
