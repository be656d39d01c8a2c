import { DAY_MS } from "@/core/time";
import { sha256 } from "@/node/hash";
import { randomToken } from "./secrets";

/** These secrets are random and long, so a slow hash would add nothing. */
export function hashSecret(secret: string): string {
  return sha256(secret);
}

/** The secret is shown once. Only `stored` goes into the database. */
export function issueSecret(days: number, prefix = "") {
  const secret = prefix + randomToken();
  return { secret, stored: { hash: hashSecret(secret), expiresAt: new Date(Date.now() + days * DAY_MS) } };
}

/** A Prisma `where` for what has not expired. */
export function unexpired() {
  return { expiresAt: { gt: new Date() } };
}
