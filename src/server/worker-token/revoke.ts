import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { expelWorkers } from "../worker/expel";
import { findToken, tokenInputSchema } from "./fields";

export const revokeWorkerToken = defineOperation({
  permission: "server:configure",
  input: tokenInputSchema,
  async run(context, input) {
    const { db, bus, actor } = context;
    const { id, name } = await findToken(db, input.token);
    const workerIds = await db.$transaction(async (tx) => {
      await tx.workerToken.update({ where: { id }, data: { revokedAt: new Date() } });
      const ids = (await tx.worker.findMany({ where: { tokenId: id } })).map((worker) => worker.id);
      await tx.worker.deleteMany({ where: { tokenId: id } });
      await recordAudit(tx, actor, {
        action: "worker_token.revoked",
        summary: `Revoked the worker token ${name}`,
        data: { tokenId: id, workerIds: ids },
      });
      return ids;
    });
    await expelWorkers(context, workerIds, `The token "${name}" was revoked.`);
    bus.emit("changed", "workers");
    return { id, name, workerCount: workerIds.length };
  },
});
