import { z } from "zod";
import { unexpired } from "../auth/issued-secret";
import { defineOperation } from "../operation";
import { requireBrowser } from "./sessions";

/** The ways in which the caller can sign in, and where they have. */
export const getSecurity = defineOperation({
  permission: "account:manage",
  input: z.void(),
  async run({ db, actor }) {
    const { id: userId, sessionId } = requireBrowser(actor);
    const [user, providers, sessions] = await Promise.all([
      db.user.findUniqueOrThrow({ where: { id: userId }, include: { identities: true } }),
      db.signInProvider.findMany({ select: { id: true, label: true }, orderBy: { label: "asc" } }),
      db.session.findMany({ where: { userId, ...unexpired() }, orderBy: { createdAt: "desc" } }),
    ]);
    return {
      hasPassword: user.passwordHash !== null,
      providers: providers.map((provider) => ({
        ...provider,
        isConnected: user.identities.some(({ providerId }) => providerId === provider.id),
      })),
      sessions: sessions.map(({ id, method, address, createdAt }) => ({
        id,
        method: providers.find((provider) => provider.id === method)?.label ?? "Password",
        address,
        createdAt: createdAt.getTime(),
        isCurrent: id === sessionId,
      })),
    };
  },
});
