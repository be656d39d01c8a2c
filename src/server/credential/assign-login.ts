import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { requireRoom } from "../profile/owned";
import { credentialNameSchema, publicFields, requireKind } from "./fields";

/** Says whose a worker's login is. The machine's user must still let runs borrow it. */
export const assignLogin = defineOperation({
  permission: "server:configure",
  input: z.object({
    name: credentialNameSchema,
    workerId: z.string().max(200),
    agent: z.string().max(100),
    /** Left out: the caller. */
    userId: z.string().max(200).optional(),
  }),
  async run({ actor, accounting: { catalog } }, { userId, ...given }) {
    const fields = { ...given, kind: "worker_login", provider: null, baseUrl: null, isShared: false } as const;
    requireKind(fields.agent, fields.kind);
    const ownerId = userId ?? actor.id;
    await catalog.personOf(actor);
    return catalog.change(async (tx) => {
      const worker = await tx.worker.findUnique({ where: { id: fields.workerId } });
      const owner =
        userId === undefined ? actor : await tx.user.findFirst({ where: { id: userId, deactivatedAt: null } });
      if (!worker || !owner) throw new UserError("not_found", `There is no such ${worker ? "person" : "worker"}.`);
      if (await tx.credential.findFirst({ where: { workerId: worker.id, agent: fields.agent } }))
        throw new UserError("conflict", "That login belongs to someone already. Delete that credential first.");
      requireRoom(catalog.credentials, { ...fields, ownerId: catalog.personId(ownerId) });
      const summary = `Gave the ${fields.agent} login on ${worker.name} to ${owner.name}`;
      await recordAudit(tx, actor, { action: "credential.assigned", summary, data: { after: publicFields(fields) } });
      return tx.credential.create({ data: { ...fields, ownerId }, select: { id: true } });
    });
  },
});
