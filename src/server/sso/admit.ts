import { allowedEmail, type Claims, SIGN_IN_REFUSALS, type SignInRefusal } from "@/core/sign-in";
import { recordRefusal, startSession } from "../account/sessions";
import { namedActor } from "../auth/actor";
import { unexpired } from "../auth/issued-secret";
import type { Transaction } from "../database/client";
import type { SignInProvider, User } from "../database/generated/client";
import { createAccount, createInvitedAccount } from "../people/create-account";
import type { Platform } from "../services";
import { tieIdentity } from "./connect";

interface Arrival {
  provider: SignInProvider;
  claims: Claims;
  address: string;
}

/** An account that has one of the verified addresses; else a new one, if an admin has invited or allowed the person. */
async function accountFor(tx: Transaction, { provider, claims, address }: Arrival): Promise<User | null> {
  const nameFor = (email: string) => claims.name ?? email.slice(0, email.lastIndexOf("@"));
  for (const email of claims.verifiedEmails) {
    const user = await tx.user.findUnique({ where: { email } });
    if (user) return user;
  }
  const invitation = await tx.invitation.findFirst({ where: { email: { in: claims.verifiedEmails }, ...unexpired() } });
  if (invitation) return createInvitedAccount(tx, invitation, { name: nameFor(invitation.email) }, address);
  const email = allowedEmail(claims, provider);
  return email ? createAccount(tx, { email, name: nameFor(email) }, `through ${provider.id}`, address) : null;
}

async function identify(tx: Transaction, arrival: Arrival): Promise<User | SignInRefusal> {
  const { provider, claims, address } = arrival;
  const providerId = provider.id;
  const known = await tx.user.findFirst({ where: { identities: { some: { providerId, subject: claims.subject } } } });
  if (!known && claims.verifiedEmails.length === 0) return "Unverified";
  const user = known ?? (await accountFor(tx, arrival));
  if (!user) return "NotInvited";
  if (user.deactivatedAt) return "Deactivated";
  if (known) return known;
  // The provider may have given a former employee's address to a new one.
  if (await tx.identity.findFirst({ where: { providerId, userId: user.id } })) return "OtherIdentity";
  await tieIdentity(tx, namedActor(user, address), { providerId, subject: claims.subject, userId: user.id });
  return user;
}

/** Decides whether a provider's word opens an account. */
export async function admit({ db, bus }: Platform, arrival: Arrival) {
  const { provider, claims, address } = arrival;
  const outcome = await db.$transaction(async (tx): Promise<{ sessionId: string } | { refusal: SignInRefusal }> => {
    const found = await identify(tx, arrival);
    if (typeof found !== "string") return { sessionId: await startSession(tx, found, provider.id, address) };
    await recordRefusal(tx, { email: claims.statedEmail, method: provider.id, address }, SIGN_IN_REFUSALS[found]);
    return { refusal: found };
  });
  bus.emit("changed", "people");
  return outcome;
}
