import { z } from "zod";
import { defineOperation } from "../operation";

/** A bookmark of the reader's own, so it stays out of the audit history. */
export const markVisit = defineOperation({
  permission: "read",
  input: z.void(),
  async run({ db, actor }) {
    const now = Date.now();
    if (actor.kind !== "user") return { previous: null, now };
    const { lastVisitAt } = await db.user.findUniqueOrThrow({ where: { id: actor.id } });
    await db.user.update({ where: { id: actor.id }, data: { lastVisitAt: new Date(now) } });
    return { previous: lastVisitAt?.getTime() ?? null, now };
  },
});
