import { z } from "zod";
import { UserError } from "@/core/errors";
import { emailSchema } from "../account/fields";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { defineOperation } from "../operation";
import { findPerson } from "./find";
import { revokeEverything } from "./sign-out";

function describe(email: string, wasActive: boolean, isActive: boolean) {
  if (wasActive === isActive) return { action: "person.changed", summary: `Changed what ${email} may do` };
  return isActive
    ? { action: "person.reactivated", summary: `Reactivated ${email}` }
    : { action: "person.deactivated", summary: `Deactivated ${email}` };
}

/** A deactivated person keeps their roles and their name in the history, and loses every way in. */
export const updatePerson = defineOperation({
  permission: "server:configure",
  input: z.object({
    email: emailSchema,
    isAdmin: z.boolean().optional(),
    canCreateProjects: z.boolean().optional(),
    isActive: z.boolean().optional(),
  }),
  async run({ db, bus, actor }, { email, ...change }) {
    const userId = await db.$transaction(async (tx) => {
      // Or two admins could each remove the other.
      await tx.$executeRaw`LOCK TABLE "User" IN SHARE ROW EXCLUSIVE MODE`;
      const { id, deactivatedAt, ...user } = await findPerson(tx, email);
      const before = { isAdmin: user.isAdmin, canCreateProjects: user.canCreateProjects, isActive: !deactivatedAt };
      const { isAdmin = before.isAdmin, canCreateProjects = before.canCreateProjects } = change;
      const isActive = change.isActive ?? before.isActive;
      const data = { isAdmin, canCreateProjects, deactivatedAt: isActive ? null : (deactivatedAt ?? new Date()) };
      await tx.user.update({ where: { id }, data });
      if ((await tx.user.count({ where: { isAdmin: true, deactivatedAt: null } })) === 0) {
        throw new UserError("conflict", "This would leave the server without an admin. Make someone else one first.");
      }
      if (!isActive) await revokeEverything(tx, id);
      if (!isActive || !isAdmin) {
        // Links that they issued would be a way back in.
        await tx.invitation.deleteMany({ where: { invitedById: id } });
        await tx.resetLink.deleteMany({ where: { issuedById: id } });
      }
      await recordAudit(tx, actor, {
        ...describe(email, before.isActive, isActive),
        data: { email, before, after: { isAdmin, canCreateProjects, isActive } },
      });
      return id;
    });
    await announceAccessChange(bus, userId);
  },
});
