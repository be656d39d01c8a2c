import { z } from "zod";
import { recordAudit } from "../audit/record";
import { may } from "../auth/actor";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { learningTextSchema } from "./fields";

export const addLearning = defineOperation({
  permission: "learning:edit",
  input: z.object({ projectId: z.string(), text: learningTextSchema }),
  async run({ db, bus, actor }, { projectId, text }) {
    await findProject(db, projectId);
    await db.$transaction(async (tx) => {
      const isByMember = !may(actor, "project:configure", projectId);
      await tx.learning.create({ data: { projectId, text, isByMember } });
      await recordAudit(tx, actor, {
        action: "learning.added",
        summary: "Added a learning",
        projectId,
        data: { after: { text } },
      });
    });
    bus.emit("changed", "projects");
  },
});
