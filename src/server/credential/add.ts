import { z } from "zod";
import { UserError } from "@/core/errors";
import { providersFor } from "@/core/profiles/profile";
import { recordAudit } from "../audit/record";
import { authorizeSharing } from "../auth/borrowed-trust";
import { defineOperation } from "../operation";
import { requireRoom } from "../profile/owned";
import { baseUrlSchema, credentialNameSchema, publicFields, requireKind, secretSchema } from "./fields";

export const addCredential = defineOperation({
  permission: "account:manage",
  input: z.object({
    name: credentialNameSchema,
    agent: z.string().max(100),
    kind: z.enum(["api_key", "subscription"]),
    provider: z.string().max(100).nullable().default(null),
    value: secretSchema,
    baseUrl: baseUrlSchema.default(null),
    isShared: z.boolean().default(false),
  }),
  async run({ vault, actor, accounting: { catalog } }, { value, ...fields }) {
    authorizeSharing(actor, fields);
    requireKind(fields.agent, fields.kind);
    const providers = providersFor(fields.agent, fields.kind);
    if (!providers.includes(fields.provider)) {
      const named = providers.filter(Boolean).join(", ");
      throw new UserError(
        "bad_input",
        named ? `Say whose key it is, with its provider: ${named}.` : "Name no provider for this agent.",
      );
    }
    const ownerId = await catalog.personOf(actor);
    return catalog.change(async (tx) => {
      requireRoom(catalog.credentials, { ...fields, ownerId });
      const data = { ...fields, ownerId: actor.id, sealed: vault.seal(value) };
      const summary = `Added the credential "${fields.name}"`;
      await recordAudit(tx, actor, { action: "credential.added", summary, data: { after: publicFields(fields) } });
      return tx.credential.create({ data, select: { id: true } });
    });
  },
});
