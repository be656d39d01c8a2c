import { z } from "zod";
import { ROLES, type Role } from "@/core/access";
import { emailSchema } from "../account/fields";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { defineOperation } from "../operation";
import { findActivePerson, findPerson } from "../people/find";
import { findProject } from "../project/find";

function describe(email: string, before: string | null, role: Role | null) {
  if (role === null) return { action: "member.removed", summary: `Removed ${email} from the project` };
  return { action: before ? "member.changed" : "member.added", summary: `Made ${email} a ${role}` };
}

/** A role of null takes the person out of the project. */
export const setMember = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), email: emailSchema, role: z.enum(ROLES).nullable() }),
  async run({ db, bus, actor }, { projectId, email, role }) {
    await findProject(db, projectId);
    const { id: userId } = await (role ? findActivePerson : findPerson)(db, email);
    const key = { userId, projectId };
    await db.$transaction(async (tx) => {
      const where = { userId_projectId: key };
      const before = (await tx.membership.findUnique({ where }))?.role ?? null;
      if (before === role) return;
      if (role) await tx.membership.upsert({ where, create: { ...key, role }, update: { role } });
      else await tx.membership.deleteMany({ where: key });
      const data = { email, before: { role: before }, after: { role } };
      await recordAudit(tx, actor, { ...describe(email, before, role), projectId, data });
    });
    await announceAccessChange(bus, userId);
  },
});
