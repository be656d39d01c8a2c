import { z } from "zod";
import { UserError } from "@/core/errors";
import { MAX_FILES, secretFileSchema } from "@/core/project/files";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";

export const setSecretFile = defineOperation({
  permission: "project:configure",
  input: secretFileSchema.extend({ projectId: z.string() }),
  async run({ db, vault, bus, actor }, { projectId, path, base64 }) {
    await findProject(db, projectId);
    const sealed = vault.seal(base64);
    await db.$transaction(async (tx) => {
      if ((await tx.secretFile.count({ where: { projectId, path: { not: path } } })) >= MAX_FILES) {
        throw new UserError("bad_input", `A project has ${MAX_FILES} secret files at most.`);
      }
      const exists = (await tx.secretFile.count({ where: { projectId, path } })) > 0;
      await tx.secretFile.upsert({
        where: { projectId_path: { projectId, path } },
        create: { projectId, path, sealed },
        update: { sealed },
      });
      await recordAudit(tx, actor, {
        action: "file.set",
        summary: `Set the secret file ${path}`,
        projectId,
        data: { before: exists ? { path } : {}, after: { path } },
      });
    });
    bus.emit("changed", "projects");
  },
});
