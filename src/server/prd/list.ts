import { z } from "zod";
import { defineOperation } from "../operation";

const MAX_PRDS = 200;

/** The latest changed first. */
export const listPrds = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run({ db }, { projectId }) {
    const rows = await db.prd.findMany({
      where: { projectId },
      orderBy: { updatedAt: "desc" },
      take: MAX_PRDS,
      select: { id: true, name: true, path: true, version: true, storyCount: true, updatedAt: true },
    });
    return rows.map(({ id, updatedAt, ...row }) => ({ ...row, prdId: id, updatedAt: updatedAt.getTime() }));
  },
});
