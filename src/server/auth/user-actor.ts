import type { Role } from "@/core/access";
import type { Transaction } from "../database/client";
import type { Prisma } from "../database/generated/client";
import type { UserActor } from "./actor";

/** Read anew for each request, so that a removed role or a deactivation holds at once. */
export async function findUserActor(db: Transaction, where: Prisma.UserWhereInput): Promise<UserActor | null> {
  const user = await db.user.findFirst({
    where: { ...where, deactivatedAt: null },
    select: { id: true, name: true, isAdmin: true, canCreateProjects: true, memberships: true },
  });
  if (!user) return null;
  const { memberships, ...rest } = user;
  const roles = Object.fromEntries(memberships.map(({ projectId, role }) => [projectId, role as Role]));
  return { kind: "user", ...rest, roles, scope: "full" };
}

/** A Prisma `where` for the people who may be told about a project. */
export function readersOf(projectId: string): Prisma.UserWhereInput {
  return { deactivatedAt: null, OR: [{ isAdmin: true }, { memberships: { some: { projectId } } }] };
}
