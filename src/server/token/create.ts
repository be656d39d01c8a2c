import { z } from "zod";
import { TOKEN_SCOPES } from "@/core/access";
import { UserError } from "@/core/errors";
import { nameSchema } from "../account/fields";
import { requireBrowser } from "../account/sessions";
import { recordAudit } from "../audit/record";
import { issueSecret, unexpired } from "../auth/issued-secret";
import { TOKEN_PREFIX } from "../auth/token-actor";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";

const MAX_TOKENS = 100;

export const tokenTermsSchema = z.object({
  scope: z.enum(TOKEN_SCOPES),
  days: z.number().int().min(1).max(366),
  projectId: z.string().nullable().default(null),
});

/** The token is in this answer alone. */
export const createToken = defineOperation({
  permission: "account:manage",
  input: tokenTermsSchema.extend({ name: nameSchema }),
  async run({ db, bus, actor }, { days, ...terms }) {
    const { id: userId } = requireBrowser(actor);
    if (terms.projectId !== null) await findProject(db, terms.projectId);
    const { secret, stored } = issueSecret(days, TOKEN_PREFIX);
    const id = await db.$transaction(async (tx) => {
      if ((await tx.apiToken.count({ where: { userId, ...unexpired() } })) >= MAX_TOKENS) {
        throw new UserError("conflict", `You have ${MAX_TOKENS} tokens. Revoke one first.`);
      }
      const { id } = await tx.apiToken.create({ data: { userId, ...terms, ...stored } });
      const data = { id, after: { ...terms, expiresAt: stored.expiresAt.toISOString() } };
      await recordAudit(tx, actor, { action: "token.created", summary: `Created the token ${terms.name}`, data });
      return id;
    });
    bus.emit("changed", "people");
    return { id, token: secret, expiresAt: stored.expiresAt.getTime() };
  },
});
