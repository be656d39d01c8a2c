import type { Role } from "@/core/access";
import { recordAudit } from "../audit/record";
import { namedActor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { Invitation, User } from "../database/generated/client";
import { fromJson } from "../engine/rows";

interface NewAccount extends Pick<User, "name" | "email">, Partial<Pick<User, "passwordHash">> {
  isAdmin?: boolean;
  canCreateProjects?: boolean;
  roles?: Record<string, Role>;
}

/** `because` ends the sentence "Created an account". */
export async function createAccount(
  tx: Transaction,
  { roles = {}, ...data }: NewAccount,
  because: string,
  address: string,
): Promise<User> {
  const user = await tx.user.create({ data });
  // A project may have been deleted since the invitation.
  const projects = await tx.project.findMany({ where: { id: { in: Object.keys(roles) } }, select: { id: true } });
  const memberships = projects.map(({ id }) => ({ userId: user.id, projectId: id, role: roles[id] ?? "viewer" }));
  await tx.membership.createMany({ data: memberships });
  const { email, isAdmin, canCreateProjects } = user;
  const actor = namedActor(user, address);
  await recordAudit(tx, actor, {
    action: "account.created",
    summary: `Created an account ${because}`,
    data: { after: { email, isAdmin, canCreateProjects } },
  });
  for (const { projectId, role } of memberships) {
    const data = { email, before: { role: null }, after: { role } };
    await recordAudit(tx, actor, { action: "member.added", summary: `Joined as a ${role}`, projectId, data });
  }
  return user;
}

/** Null if another request has used the invitation first. */
export async function createInvitedAccount(
  tx: Transaction,
  { hash, email, isAdmin, canCreateProjects, roles }: Invitation,
  person: Pick<NewAccount, "name" | "passwordHash">,
  address: string,
): Promise<User | null> {
  if ((await tx.invitation.deleteMany({ where: { hash } })).count === 0) return null;
  if (await tx.user.findUnique({ where: { email } })) return null;
  const account = { ...person, email, isAdmin, canCreateProjects, roles: fromJson<Record<string, Role>>(roles) };
  return createAccount(tx, account, "by invitation", address);
}
