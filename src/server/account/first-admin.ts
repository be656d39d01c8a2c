import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { namedActor } from "../auth/actor";
import { hashPassword } from "../auth/password";
import { isSameSecret } from "../auth/secrets";
import type { Transaction } from "../database/client";
import { parseInput } from "../operation";
import type { Platform } from "../services";
import { emailSchema, nameSchema, newPasswordSchema } from "./fields";

const tokenSchema = z.object({ token: z.string().catch("") });
const adminSchema = z.object({ name: nameSchema, email: emailSchema, password: newPasswordSchema });

export async function needsFirstAdmin(db: Transaction): Promise<boolean> {
  return (await db.user.findFirst({ select: { id: true } })) === null;
}

/** Null once there is an account. */
export async function setupLink({ db, config }: Platform): Promise<string | null> {
  return (await needsFirstAdmin(db)) ? `${config.publicUrl}/setup?token=${config.setupToken}` : null;
}

async function refuseIfClaimed(db: Transaction): Promise<void> {
  if (!(await needsFirstAdmin(db))) throw new UserError("conflict", "This server already has an admin. Sign in.");
}

/** Not an operation, as nobody is signed in yet: the link's token is the permission. */
export async function createFirstAdmin({ db, config }: Platform, input: unknown, address: string): Promise<void> {
  await refuseIfClaimed(db);
  if (!isSameSecret(parseInput(tokenSchema, input).token, config.setupToken)) {
    throw new UserError("forbidden", "This link is not valid. Open the one that the server printed when it started.");
  }
  const { name, email, password } = parseInput(adminSchema, input);
  const passwordHash = await hashPassword(password);
  await db.$transaction(async (tx) => {
    // With no row to lock, only this makes the link good for one use.
    await tx.$executeRaw`LOCK TABLE "User" IN EXCLUSIVE MODE`;
    await refuseIfClaimed(tx);
    const { id } = await tx.user.create({ data: { name, email, passwordHash, isAdmin: true } });
    const details = { action: "account.created", summary: "Created the first admin account" };
    await recordAudit(tx, namedActor({ id, name }, address), details);
  });
}
