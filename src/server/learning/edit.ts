import { z } from "zod";
import { recordAudit } from "../audit/record";
import { may } from "../auth/actor";
import { defineOperation } from "../operation";
import { findLearning, learningTextSchema, projectOfLearning } from "./fields";

export const editLearning = defineOperation({
  permission: "learning:edit",
  input: z.object({ id: z.string(), text: learningTextSchema }),
  projectOf: projectOfLearning,
  async run({ db, bus, actor }, { id, text }) {
    await db.$transaction(async (tx) => {
      const { projectId, text: before } = await findLearning(tx, id);
      const isByMember = !may(actor, "project:configure", projectId);
      await tx.learning.update({ where: { id }, data: { text, isByMember } });
      await recordAudit(tx, actor, {
        action: "learning.edited",
        summary: "Edited a learning",
        projectId,
        data: { before: { text: before }, after: { text } },
      });
    });
    bus.emit("changed", "projects");
  },
});
