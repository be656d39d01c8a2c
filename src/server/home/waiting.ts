import { z } from "zod";
import { runInputSchema } from "@/protocol/inputs";
import type { Database } from "../database/client";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { toStoryView } from "../run/views";

export async function findWaitingStories(db: Database, runId: string, take: number) {
  const rows = await db.story.findMany({
    where: { runId, status: { in: ["needs_attention", "failed"] } },
    // Held changes before failures.
    orderBy: [{ status: "desc" }, { position: "asc" }],
    take,
  });
  return rows.map(toStoryView);
}

/** More of a run's waiting stories than the overview carries. */
export const listWaiting = defineOperation({
  permission: "read",
  input: runInputSchema.extend({ limit: z.int().min(1).max(10_000).default(20) }),
  run: async ({ db }, { run, limit }) => findWaitingStories(db, (await findRun(db, run)).id, limit),
});
