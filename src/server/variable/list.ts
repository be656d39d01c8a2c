import { z } from "zod";
import { defineOperation } from "../operation";

/** A secret's value never leaves the server, except to a job. */
export const listVariables = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run({ db, vault }, { projectId }) {
    const rows = await db.variable.findMany({ where: { projectId }, orderBy: { name: "asc" } });
    return rows.map(({ name, isSecret, sealed, updatedAt }) => ({
      name,
      isSecret,
      value: isSecret ? null : vault.open(sealed),
      updatedAt: updatedAt.getTime(),
    }));
  },
});
