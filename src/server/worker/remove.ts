import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { expelWorkers, whyRemoved } from "./expel";
import { findWorker, REMOVED, workerInputSchema } from "./find";

export const removeWorker = defineOperation({
  permission: "server:configure",
  input: workerInputSchema,
  async run(context, input) {
    const { db, workers, bus, actor } = context;
    const { id, name, tokenId } = await findWorker(db, input.worker);
    if (tokenId === null && workers.find(id)) {
      const advice = "Pause it, or start the server with --slots 0.";
      throw new UserError("conflict", `${name} is the server's own worker, and would be started again. ${advice}`);
    }
    await db.$transaction(async (tx) => {
      // The server's own worker is never shut out.
      await (tokenId === null
        ? tx.worker.delete({ where: { id } })
        : tx.worker.update({ where: { id }, data: { mode: REMOVED } }));
      const summary = `Removed the worker ${name}`;
      await recordAudit(tx, actor, { action: "worker.removed", summary, data: { workerId: id } });
    });
    await expelWorkers(context, [id], whyRemoved(id, name));
    bus.emit("changed", "workers");
    return { id, name };
  },
});
