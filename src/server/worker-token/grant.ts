import { UserError } from "@/core/errors";
import { sha256 } from "@/node/hash";
import type { Actor } from "../auth/actor";
import { isSameSecret, randomToken } from "../auth/secrets";
import type { Database } from "../database/client";

const PREFIX = "rfw_";

/** What a worker token allows. */
export interface Grant {
  id: string;
  name: string;
  /** Empty: every project. */
  projectIds: string[];
}

/** Of the token in the data folder, which the server hands to its own worker. */
export const OWN_GRANT: Grant = { id: "own", name: "The server's own worker", projectIds: [] };

/** The secret is random and long, so a slow hash would add nothing. */
export function newSecret(): { secret: string; hash: string } {
  const secret = PREFIX + randomToken();
  return { secret, hash: sha256(secret) };
}

/** Only the worker knows its key, so no other can take its id, even with the same token. */
export function workerIdOf(grantId: string, key: string): string {
  return sha256(`${grantId} ${key}`).slice(0, 16);
}

/** Null for text that never was a worker token. Throws for one that no longer is. */
export async function findGrant(db: Database, secret: string): Promise<Grant | null> {
  if (!secret.startsWith(PREFIX)) return null;
  const hash = sha256(secret);
  const token = await db.workerToken.findFirst({ where: { OR: [{ hash }, { previousHash: hash }] } });
  if (!token) return null;
  if (token.revokedAt) throw new UserError("unauthenticated", `The token "${token.name}" was revoked.`);
  if (token.hash !== hash && Number(token.previousUntil) <= Date.now())
    throw new UserError("unauthenticated", `The token "${token.name}" was rotated, and needs its new secret.`);
  return token;
}

export async function identifyWorker(db: Database, ownToken: string, secret: string): Promise<Actor | null> {
  const grant = isSameSecret(secret, ownToken) ? OWN_GRANT : await findGrant(db, secret);
  return grant && { kind: "worker", id: grant.id, name: grant.name };
}
