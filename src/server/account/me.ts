import { z } from "zod";
import { grantsOf, may } from "../auth/actor";
import { defineOperation } from "../operation";

export const getMe = defineOperation({
  permission: "read",
  input: z.void(),
  async run({ db, actor }) {
    const user = actor.kind === "user" ? await db.user.findUnique({ where: { id: actor.id } }) : null;
    const { kind, id, name } = actor;
    const { isAdmin, canCreateProjects, roles, scope } = grantsOf(actor);
    const grants = { isAdmin, canCreateProjects, roles, scope };
    return { kind, id, name, email: user?.email ?? null, isAdmin: may(actor, "server:configure"), grants };
  },
});
