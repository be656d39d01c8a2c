import type { CiState, PullRequestView, PullState } from "@/core/forge/pull-request";
import { storableDeep } from "@/core/text";
import { recordAudit } from "../audit/record";
import { SYSTEM } from "../auth/actor";
import type { Database } from "../database/client";
import type { PullRequest } from "../database/generated/client";
import type { Services } from "../services";

export async function findPullRequestView(db: Database, runId: string): Promise<PullRequestView | null> {
  const row = await db.pullRequest.findUnique({ where: { runId } });
  if (!row) return null;
  const { number, url, base, isDraft, pushed, trouble } = row;
  return { state: row.state as PullState, number, url, base, isDraft, pushed, ci: row.ci as CiState | null, trouble };
}

/** Stores what has changed, in `row` too. If anything has, `news` goes into the run's history with it. */
export async function updateRow(
  { db, bus }: Services,
  row: PullRequest,
  fields: Partial<PullRequestView>,
  news?: { action: string; summary: string },
): Promise<void> {
  const data = storableDeep(fields);
  if (Object.entries(data).every(([name, value]) => row[name as keyof PullRequestView] === value)) return;
  const { runId } = row;
  await db.$transaction(async (tx) => {
    const { run } = await tx.pullRequest.update({
      where: { runId },
      data,
      select: { run: { select: { projectId: true } } },
    });
    if (news) await recordAudit(tx, SYSTEM, { ...news, runId, projectId: run.projectId });
  });
  Object.assign(row, data);
  bus.emit("changed", "pulls");
}
