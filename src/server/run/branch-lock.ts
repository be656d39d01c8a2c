import type { Transaction } from "../database/client";

/** Held until the transaction ends, by whatever makes a run active on a branch: there may be only one. */
export async function lockBranch(tx: Transaction, projectId: string, branch: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${projectId}), hashtext(${branch}))`;
}
