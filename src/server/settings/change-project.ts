import { z } from "zod";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { authorizePatch, describePatch, patchSchema } from "./patch";

export const changeProjectSettings = defineOperation({
  permission: "project:configure",
  input: patchSchema.extend({ projectId: z.string() }),
  async run({ db, bus, actor }, { projectId, ...patch }) {
    authorizePatch(actor, patch);
    await findProject(db, projectId);
    await db.$transaction(async (tx) => {
      await tx.$executeRaw`
        UPDATE "Project" SET settings = (settings - ${patch.unset}::text[]) || ${JSON.stringify(patch.set)}::jsonb
        WHERE id = ${projectId}`;
      await recordAudit(tx, actor, { action: "project.configured", projectId, ...describePatch(patch) });
    });
    bus.emit("changed", "settings");
  },
});
