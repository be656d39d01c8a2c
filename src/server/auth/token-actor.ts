import { type Grants, roleIn, type TokenScope } from "@/core/access";
import type { Platform } from "../services";
import type { Actor } from "./actor";
import { hashSecret, unexpired } from "./issued-secret";
import { findUserActor } from "./user-actor";

/** Lets secret scanners, and this server, tell a personal token at a glance. */
export const TOKEN_PREFIX = "rfp_";
const USE_PRECISION_MS = 60_000;

export function narrowTo(grants: Grants, projectId: string): Omit<Grants, "scope"> {
  const role = roleIn(grants, projectId);
  return { isAdmin: false, canCreateProjects: false, roles: role ? { [projectId]: role } : {} };
}

export async function findTokenActor({ db, bus }: Platform, secret: string, address: string): Promise<Actor | null> {
  const token = await db.apiToken.findFirst({ where: { hash: hashSecret(secret), ...unexpired() } });
  const user = token && (await findUserActor(db, { id: token.userId }));
  if (!token || !user) return null;
  const { id, name, projectId, lastUsedAt, lastUsedFrom } = token;
  if (lastUsedFrom !== address || Date.now() - Number(lastUsedAt) > USE_PRECISION_MS) {
    await db.apiToken.updateMany({ where: { id }, data: { lastUsedAt: new Date(), lastUsedFrom: address } });
    if (!lastUsedAt) bus.emit("changed", "people");
  }
  return {
    ...user,
    ...(projectId && narrowTo(user, projectId)),
    scope: token.scope as TokenScope,
    token: { id, name },
  };
}
