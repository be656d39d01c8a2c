import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findProjectIds, projectsSchema, reveal } from "./fields";
import { newSecret } from "./grant";

const nameSchema = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,100}$/u, "Use a name of up to 100 characters, on one line");

export const createWorkerToken = defineOperation({
  permission: "server:configure",
  input: z.object({ name: nameSchema, projects: projectsSchema.default([]) }),
  async run({ db, config, bus, actor }, { name, projects }) {
    const projectIds = await findProjectIds(db, projects);
    const { secret, hash } = newSecret();
    const token = await db.$transaction(async (tx) => {
      if (await tx.workerToken.count({ where: { name, revokedAt: null } }))
        throw new UserError("conflict", `There is a worker token "${name}" already. Rotate it, or use another name.`);
      const created = await tx.workerToken.create({ data: { name, hash, projectIds, createdByName: actor.name } });
      await recordAudit(tx, actor, {
        action: "worker_token.created",
        summary: `Created the worker token ${name}`,
        data: { tokenId: created.id, after: { projectIds } },
      });
      return created;
    });
    bus.emit("changed", "workers");
    return reveal(config, token, secret);
  },
});
