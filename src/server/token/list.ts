import { z } from "zod";
import type { TokenScope } from "@/core/access";
import { requireBrowser } from "../account/sessions";
import { defineOperation } from "../operation";

export const listTokens = defineOperation({
  permission: "account:manage",
  input: z.void(),
  async run({ db, actor }) {
    const where = { userId: requireBrowser(actor).id };
    const tokens = await db.apiToken.findMany({ where, orderBy: { createdAt: "desc" } });
    return tokens.map(({ id, name, scope, projectId, expiresAt, lastUsedAt, lastUsedFrom }) => ({
      ...{ id, name, projectId, lastUsedFrom },
      scope: scope as TokenScope,
      expiresAt: expiresAt.getTime(),
      lastUsedAt: lastUsedAt?.getTime() ?? null,
    }));
  },
});
