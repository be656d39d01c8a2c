import { z } from "zod";
import { oneLine } from "@/core/text";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { lockProject } from "./lock";

export const renameProject = defineOperation({
  permission: "project:configure",
  input: z.object({
    projectId: z.string(),
    name: z.string().max(100).overwrite(oneLine).min(1, "A project needs a name"),
  }),
  async run({ db, bus, actor }, { projectId, name }) {
    await db.$transaction(async (tx) => {
      const { name: earlier } = await lockProject(tx, projectId);
      if (earlier === name) return;
      await tx.project.update({ where: { id: projectId }, data: { name } });
      await recordAudit(tx, actor, {
        action: "project.renamed",
        summary: `Renamed the project ${earlier} to ${name}`,
        projectId,
        data: { before: { name: earlier }, after: { name } },
      });
    });
    bus.emit("changed", "projects");
  },
});
