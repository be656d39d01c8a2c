import { UserError } from "@/core/errors";
import { runInputSchema } from "@/protocol/inputs";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";

export const dismissRun = defineOperation({
  permission: "run:control",
  input: runInputSchema,
  async run({ db, bus, actor }, input) {
    const { id, projectId } = await findRun(db, input.run);
    await db.$transaction(async (tx) => {
      const { count } = await tx.run.updateMany({
        where: { id, endedAt: { not: null } },
        data: { dismissedAt: new Date() },
      });
      if (count === 0) throw new UserError("conflict", "Only a run that has ended can be dismissed.");
      await recordAudit(tx, actor, {
        action: "run.dismissed",
        summary: "Dismissed the run from Home",
        projectId,
        runId: id,
      });
    });
    bus.emit("changed", "projects");
  },
});
