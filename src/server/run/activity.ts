import { z } from "zod";
import type { ActivityEntry } from "@/protocol/views";
import { visibleProjectIds } from "../auth/actor";
import { defineOperation } from "../operation";
import { findRun } from "./find";

export const listActivity = defineOperation({
  permission: "read",
  input: z.object({
    run: z.string().optional(),
    projectId: z.string().optional(),
    cursor: z
      .string()
      .regex(/^\d{1,18}$/)
      .nullish(),
    limit: z.number().int().min(1).max(1_000).default(100),
  }),
  async run(
    { db, actor },
    { run, projectId, cursor, limit },
  ): Promise<{ entries: ActivityEntry[]; nextCursor: string | null }> {
    const runId = run === undefined ? undefined : (await findRun(db, run)).id;
    const visible = visibleProjectIds(actor);
    const rows = await db.auditEntry.findMany({
      where: {
        runId,
        projectId: projectId ?? (visible ? { in: visible } : runId ? undefined : { not: null }),
        id: cursor ? { lte: BigInt(cursor) } : undefined,
      },
      orderBy: { id: "desc" },
      take: limit + 1,
      omit: { data: true, actorId: true, address: true, tokenId: true, tokenName: true },
    });
    const entries = rows.slice(0, limit).map(({ id, at, ...entry }) => ({ ...entry, at: at.getTime() }));
    return { entries, nextCursor: rows[limit]?.id.toString() ?? null };
  },
});
