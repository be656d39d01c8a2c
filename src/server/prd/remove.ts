import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findPrd } from "./document";
import { prdInputSchema } from "./fields";

/** For one that was imported by mistake. A PRD that has been run is part of those runs' history. */
export const removePrd = defineOperation({
  permission: "project:configure",
  input: prdInputSchema,
  async run({ db, bus, actor }, { prdId }) {
    const { projectId, name, path, version } = await findPrd(db, prdId);
    await db.$transaction(async (tx) => {
      const { count } = await tx.prd.deleteMany({ where: { id: prdId, runs: { none: {} } } });
      if (count === 0) throw new UserError("conflict", `${name} has been run, so it is kept.`);
      const data = { prdId, before: { name, path, version } };
      await recordAudit(tx, actor, { action: "prd.deleted", summary: `Deleted the PRD ${name}`, projectId, data });
    });
    bus.emit("changed", "prds");
  },
});
