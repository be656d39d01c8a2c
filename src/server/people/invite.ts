import { z } from "zod";
import { ROLES } from "@/core/access";
import { UserError } from "@/core/errors";
import { emailSchema, idSchema } from "../account/fields";
import { needsFirstAdmin } from "../account/first-admin";
import { recordAudit } from "../audit/record";
import { tokenIdOf } from "../auth/actor";
import { issueSecret } from "../auth/issued-secret";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";

const INVITATION_DAYS = 7;

/** Replaces an earlier invitation of the same address. The link is in this answer alone. */
export const invitePerson = defineOperation({
  permission: "server:configure",
  input: z.object({
    email: emailSchema,
    isAdmin: z.boolean().default(false),
    canCreateProjects: z.boolean().default(false),
    roles: z.record(idSchema, z.enum(ROLES)).default({}),
  }),
  async run({ db, bus, actor, config }, invited) {
    const { email } = invited;
    for (const projectId of Object.keys(invited.roles)) await findProject(db, projectId);
    if (await db.user.findUnique({ where: { email } })) {
      throw new UserError("conflict", `${email} has an account already.`);
    }
    if (!invited.isAdmin && (await needsFirstAdmin(db))) {
      throw new UserError("conflict", "This server has no account yet, and its first must be an admin's.");
    }
    const { secret, stored } = issueSecret(INVITATION_DAYS);
    const data = { ...invited, ...stored, invitedById: actor.id, tokenId: tokenIdOf(actor) };
    await db.$transaction(async (tx) => {
      await tx.invitation.upsert({ where: { email }, create: data, update: data });
      await recordAudit(tx, actor, { action: "person.invited", summary: `Invited ${email}`, data: { after: invited } });
    });
    bus.emit("changed", "people");
    return { link: `${config.publicUrl}/join?token=${secret}`, expiresAt: stored.expiresAt.getTime() };
  },
});

export const withdrawInvitation = defineOperation({
  permission: "server:configure",
  input: z.object({ email: emailSchema }),
  async run({ db, bus, actor }, { email }) {
    await db.$transaction(async (tx) => {
      const { count } = await tx.invitation.deleteMany({ where: { email } });
      if (count === 0) throw new UserError("not_found", `There is no invitation for ${email}.`);
      await recordAudit(tx, actor, { action: "person.uninvited", summary: `Withdrew the invitation of ${email}` });
    });
    bus.emit("changed", "people");
  },
});
