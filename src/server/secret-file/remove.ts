import { z } from "zod";
import { UserError } from "@/core/errors";
import { secretFileSchema } from "@/core/project/files";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";

export const removeSecretFile = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), path: secretFileSchema.shape.path }),
  async run({ db, bus, actor }, { projectId, path }) {
    await db.$transaction(async (tx) => {
      const { count } = await tx.secretFile.deleteMany({ where: { projectId, path } });
      if (count === 0) throw new UserError("not_found", `The project has no secret file ${path}.`);
      await recordAudit(tx, actor, {
        action: "file.removed",
        summary: `Deleted the secret file ${path}`,
        projectId,
        data: { before: { path } },
      });
    });
    bus.emit("changed", "projects");
  },
});
