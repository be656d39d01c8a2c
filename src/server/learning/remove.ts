import { z } from "zod";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findLearning, projectOfLearning } from "./fields";

export const removeLearning = defineOperation({
  permission: "learning:edit",
  input: z.object({ id: z.string() }),
  projectOf: projectOfLearning,
  async run({ db, bus, actor }, { id }) {
    await db.$transaction(async (tx) => {
      const { projectId, text } = await findLearning(tx, id);
      await tx.learning.delete({ where: { id } });
      await recordAudit(tx, actor, {
        action: "learning.removed",
        summary: "Deleted a learning",
        projectId,
        data: { before: { text } },
      });
    });
    bus.emit("changed", "projects");
  },
});
