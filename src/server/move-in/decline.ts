import { z } from "zod";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { lockProject } from "../project/lock";

/** Ends the offer. Importing stays possible. */
export const declineMoveIn = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string() }),
  async run({ db, actor }, { projectId }) {
    await db.$transaction(async (tx) => {
      if ((await lockProject(tx, projectId)).movedInAt) return;
      await tx.project.update({ where: { id: projectId }, data: { movedInAt: new Date() } });
      const summary = "Declined to take over another tool's files";
      await recordAudit(tx, actor, { action: "project.move_in_declined", summary, projectId });
    });
  },
});
