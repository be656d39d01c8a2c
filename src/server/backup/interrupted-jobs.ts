import type { Database } from "../database/client";

// After a mere restart a worker may still have its job. After a restore, it has moved on from what the backup knows.

const key = "running jobs are from a backup";

export async function noteInterruptedJobs(db: Database): Promise<void> {
  if ((await db.job.count({ where: { status: "running" } })) === 0) return;
  await db.serverValue.createMany({ data: { key, value: true }, skipDuplicates: true });
}

/** True once, at the first start after a restore. */
export async function takeInterruptedNote(db: Database): Promise<boolean> {
  return (await db.serverValue.deleteMany({ where: { key } })).count > 0;
}
