import { z } from "zod";
import { defineOperation } from "../operation";

const PAGE_SIZE = 50;

/** Newest first. */
export const listLearnings = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string(), cursor: z.string().nullish() }),
  async run({ db }, { projectId, cursor }) {
    const rows = await db.learning.findMany({
      where: { projectId },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      cursor: cursor ? { id: cursor } : undefined,
      take: PAGE_SIZE + 1,
    });
    const learnings = rows.slice(0, PAGE_SIZE).map((row) => ({ ...row, createdAt: row.createdAt.getTime() }));
    return { learnings, nextCursor: rows[PAGE_SIZE]?.id ?? null };
  },
});
