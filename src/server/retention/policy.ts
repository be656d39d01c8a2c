import { z } from "zod";
import type { Transaction } from "../database/client";

export const RETENTION_KEY = "retention";

const days = z.int().min(1).max(36_500).nullable().default(null);

/** For how many days after a run has ended its output is kept. Null: for ever. */
export const retentionSchema = z.strictObject({
  completedDays: days,
  /** For runs that failed or were stopped, whose output is the more often wanted. */
  unfinishedDays: days,
});

export async function readRetention(db: Transaction) {
  const stored = await db.serverValue.findUnique({ where: { key: RETENTION_KEY } });
  return retentionSchema.parse(stored?.value ?? {});
}
