import { beforeAndAfter } from "@/core/before-and-after";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { interestsSchema, requireProjects } from "../notify/interests";
import { defineOperation } from "../operation";
import { endpointSchema, userIdOf } from "./fields";

export const chooseNews = defineOperation({
  permission: "account:manage",
  input: interestsSchema.extend({ endpoint: endpointSchema }),
  async run(context, { endpoint, ...chosen }) {
    const { db, actor } = context;
    const where = { endpoint, userId: userIdOf(actor) };
    const before = await db.pushSubscription.findFirst({ where, select: { projectIds: true, topics: true } });
    if (!before) throw new UserError("not_found", "This device is not subscribed.");
    await requireProjects(context, chosen.projectIds, before.projectIds);
    await db.$transaction(async (tx) => {
      await tx.pushSubscription.updateMany({ where, data: chosen });
      await recordAudit(tx, actor, {
        action: "push.changed",
        summary: "Chose what a device is told of",
        data: beforeAndAfter(before, chosen),
      });
    });
  },
});
