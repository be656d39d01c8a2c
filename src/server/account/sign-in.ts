import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { namedActor, SYSTEM } from "../auth/actor";
import { hashPassword, verifyPassword } from "../auth/password";
import type { Platform } from "../services";
import { emailSchema, passwordSchema } from "./fields";

const WINDOW_SECONDS = 15 * 60;
const credentialsSchema = z.object({ email: emailSchema, password: passwordSchema });

function createLimit(points: number) {
  return new RateLimiterMemory({ points, duration: WINDOW_SECONDS });
}

function refuseAttempt(refusal: unknown): never {
  if (!(refusal instanceof RateLimiterRes)) throw refusal;
  const minutes = Math.ceil(refusal.msBeforeNext / 60_000);
  throw new UserError("rate_limited", `Too many attempts. Try again in ${minutes} min.`);
}

/** The function that checks a password. It answers null alike for a wrong one and for an unknown account. */
export function createSignIn({ db }: Platform) {
  // The tight limit is for one address and account, so that a single stranger cannot lock the account's owner out.
  const perPair = createLimit(10);
  const perAddress = createLimit(50);
  const perAccount = createLimit(100);

  return async (given: unknown, address: string): Promise<{ id: string; name: string; email: string } | null> => {
    const credentials = credentialsSchema.safeParse(given);
    if (!credentials.success) return null;
    const { email, password } = credentials.data;
    const limits = [
      { limit: perAddress, key: address },
      { limit: perPair, key: `${address} ${email}` },
      { limit: perAccount, key: email },
    ];
    // Counted before the slow hash, or attempts made side by side would all get through.
    for (const { limit, key } of limits) await limit.consume(key).catch(refuseAttempt);

    const user = await db.user.findUnique({ where: { email } });
    if (!user?.passwordHash) {
      // Takes as long as a wrong password, so that the time does not tell which accounts exist.
      await hashPassword(password);
      return null;
    }
    const { id, name } = user;
    if (!(await verifyPassword(password, user.passwordHash))) {
      const summary = `Refused a wrong password for ${name}`;
      await recordAudit(db, SYSTEM, { action: "account.sign_in_refused", summary, data: { userId: id, address } });
      return null;
    }
    for (const { limit, key } of limits) await limit.reward(key);
    const details = { action: "account.signed_in", summary: "Signed in", data: { address } };
    await recordAudit(db, namedActor(user, address), details);
    return { id, name, email };
  };
}
