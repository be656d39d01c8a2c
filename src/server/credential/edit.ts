import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { authorizeSharing } from "../auth/borrowed-trust";
import { defineOperation } from "../operation";
import { findOwned, requireRoom } from "../profile/owned";
import { baseUrlSchema, credentialNameSchema, publicFields, secretSchema } from "./fields";

export const editCredential = defineOperation({
  permission: "account:manage",
  input: z.object({
    id: z.string(),
    name: credentialNameSchema.optional(),
    value: secretSchema.optional(),
    baseUrl: baseUrlSchema.optional(),
    isShared: z.boolean().optional(),
  }),
  async run(context, { id, value, ...given }) {
    const {
      vault,
      actor,
      accounting: { catalog },
    } = context;
    await catalog.change(async (tx) => {
      const before = await findOwned(context, catalog.credentials, id, "change");
      const { name = before.name, baseUrl = before.baseUrl, isShared = before.isShared } = given;
      if (before.kind === "worker_login" && (value !== undefined || baseUrl !== before.baseUrl))
        throw new UserError("bad_input", "A worker's login has only its name and its sharing to change.");
      // Or a stolen session could read a stored key by having it sent elsewhere.
      if (baseUrl !== before.baseUrl && value === undefined)
        throw new UserError("bad_input", "To change the address, enter the key again.");
      const after = { ...before, name, baseUrl, isShared };
      authorizeSharing(actor, after);
      requireRoom(catalog.credentials, after, id);
      const secret = value !== undefined && { sealed: vault.seal(value), refusedAt: null };
      await tx.credential.update({ where: { id }, data: { name, baseUrl, isShared, ...secret } });
      await recordAudit(tx, actor, {
        action: "credential.changed",
        summary: `${secret ? "Replaced" : "Changed"} the credential "${name}"`,
        data: { before: publicFields(before), after: publicFields(after) },
      });
    });
  },
});
