import { hashPassword, verifyPassword } from "../auth/password";
import { createLimit, networkOf, TooManyAttempts } from "../auth/rate-limit";
import type { Platform } from "../services";
import { emailSchema, passwordSchema } from "./fields";
import { recordRefusal, startSession } from "./sessions";

/** The function that checks a password and gives a session's id. Every refusal but a limit's is the same null. */
export function createSignIn({ db }: Platform) {
  // The tight limit is for one address and account, so that a single stranger cannot lock the account's owner out.
  const perPair = createLimit(10);
  const perAddress = createLimit(50);
  const perAccount = createLimit(100);

  return async (
    given: { email?: unknown; password?: unknown } | undefined,
    address: string,
  ): Promise<string | null> => {
    // What is not an email address stays out of the history: it may be a password in the wrong box.
    const email = emailSchema.safeParse(given?.email).data ?? null;
    const password = passwordSchema.safeParse(given?.password).data ?? "";
    async function refuse(reason: string) {
      await recordRefusal(db, { email, method: "password", address }, reason);
      return null;
    }
    const limits = [
      { limit: perAddress, key: networkOf(address) },
      { limit: perPair, key: `${networkOf(address)} ${email}` },
      { limit: perAccount, key: `${email}` },
    ];
    try {
      // Counted before the slow hash, or attempts made side by side would all get through.
      for (const { limit, key } of limits) await limit.spend(key);
    } catch (error) {
      if (error instanceof TooManyAttempts && error.isFirst) await refuse("too many attempts");
      throw error;
    }

    const user = email === null ? null : await db.user.findUnique({ where: { email } });
    if (!user?.passwordHash) {
      // Takes as long as a wrong password, so that the time does not tell which accounts exist.
      await hashPassword(password);
      return refuse(user ? "the account has no password" : "there is no such account");
    }
    if (!(await verifyPassword(password, user.passwordHash))) return refuse("the password is wrong");
    const sessionId = await db.$transaction(async (tx) => {
      // The password may have been changed, or the account deactivated, during the slow check.
      const current = await tx.$queryRaw<unknown[]>`
        SELECT 1 FROM "User" WHERE id = ${user.id} AND "passwordHash" = ${user.passwordHash} AND "deactivatedAt" IS NULL
        FOR SHARE`;
      return current.length > 0 ? startSession(tx, user, "password", address) : null;
    });
    if (!sessionId) return refuse(user.deactivatedAt ? "the account is deactivated" : "the account has just changed");
    for (const { limit, key } of limits) await limit.refund(key);
    return sessionId;
  };
}
