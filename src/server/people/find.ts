import { UserError } from "@/core/errors";
import type { Transaction } from "../database/client";
import type { User } from "../database/generated/client";

export async function findPerson(db: Transaction, email: string): Promise<User> {
  const user = await db.user.findUnique({ where: { email } });
  if (!user) throw new UserError("not_found", `There is no account for ${email}. An admin can invite them.`);
  return user;
}

export async function findActivePerson(db: Transaction, email: string): Promise<User> {
  const user = await findPerson(db, email);
  if (user.deactivatedAt) throw new UserError("conflict", `${email} is deactivated. An admin can reactivate them.`);
  return user;
}
