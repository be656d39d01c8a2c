import { z } from "zod";
import type { Role } from "@/core/access";
import { defineOperation } from "../operation";

export const listMembers = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run({ db }, { projectId }) {
    const members = await db.membership.findMany({
      where: { projectId, user: { deactivatedAt: null } },
      select: { role: true, user: { select: { id: true, name: true, email: true, isAdmin: true } } },
      orderBy: { user: { name: "asc" } },
    });
    return members.map(({ role, user }) => ({ ...user, role: role as Role }));
  },
});
