import { z } from "zod";
import { defineOperation } from "../operation";

/** A file's content never leaves the server, except to a job. */
export const listSecretFiles = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run({ db }, { projectId }) {
    const rows = await db.secretFile.findMany({
      where: { projectId },
      omit: { sealed: true },
      orderBy: { path: "asc" },
    });
    return rows.map(({ path, updatedAt }) => ({ path, updatedAt: updatedAt.getTime() }));
  },
});
