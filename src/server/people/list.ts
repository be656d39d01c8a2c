import { z } from "zod";
import type { Role } from "@/core/access";
import { defineOperation } from "../operation";

export const listPeople = defineOperation({
  permission: "server:configure",
  input: z.void(),
  async run({ db }) {
    const memberships = { select: { role: true, project: { select: { id: true, name: true } } } };
    const [users, invitations] = await Promise.all([
      db.user.findMany({ include: { memberships }, orderBy: { name: "asc" } }),
      db.invitation.findMany({ orderBy: { email: "asc" } }),
    ]);
    return {
      people: users.map(({ id, name, email, isAdmin, canCreateProjects, deactivatedAt, memberships }) => ({
        ...{ id, name, email, isAdmin, canCreateProjects },
        isActive: deactivatedAt === null,
        projects: memberships.map(({ role, project }) => ({ ...project, role: role as Role })),
      })),
      invitations: invitations.map(({ email, isAdmin, expiresAt }) => ({
        email,
        isAdmin,
        expiresAt: expiresAt.getTime(),
      })),
    };
  },
});
