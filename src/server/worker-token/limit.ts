import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { endForbiddenJobs } from "../worker/expel";
import { findProjectIds, findToken, projectsSchema, tokenInputSchema } from "./fields";

export const limitWorkerToken = defineOperation({
  permission: "server:configure",
  input: tokenInputSchema.extend({ projects: projectsSchema }),
  async run(context, input) {
    const { db, workers, bus, actor } = context;
    const { id, name, projectIds: before } = await findToken(db, input.token);
    const projectIds = await findProjectIds(db, input.projects);
    await db.$transaction(async (tx) => {
      await tx.workerToken.update({ where: { id }, data: { projectIds } });
      await recordAudit(tx, actor, {
        action: "worker_token.limited",
        summary: `Changed the projects of the worker token ${name}`,
        data: { tokenId: id, before: { projectIds: before }, after: { projectIds } },
      });
    });
    const grant = { id, name, projectIds };
    for (const worker of workers.connected()) if (worker.grant.id === id) worker.grant = grant;
    for (const worker of await db.worker.findMany({ where: { tokenId: id } }))
      await endForbiddenJobs(context, worker.id, grant);
    bus.emit("changed", "workers");
    return { id, name };
  },
});
