import { isDeepStrictEqual } from "node:util";
import { UserError } from "@/core/errors";
import { hasEnded } from "@/core/statuses";
import { storable } from "@/core/text";
import type { ActivityEntry } from "@/protocol/views";
import { SYSTEM } from "../auth/actor";
import type { Database, Transaction } from "../database/client";
import { lockBranch } from "../run/branch-lock";
import type { LoadedRun } from "./load";
import { runColumns, storyColumns, storyRow, toJson } from "./rows";
import type { Session } from "./session";

/** The row has moved on since it was read, as when a commit went through but its answer was lost. */
export class StaleRunError extends Error {}

export function hasChanged({ loaded, state, effects, writes }: Session, changedStories: number): boolean {
  if (effects.length + changedStories + Object.keys(writes).length > 0) return true;
  return !isDeepStrictEqual({ ...loaded.state, stories: null }, { ...state, stories: null });
}

async function refuseIfSuperseded(
  tx: Transaction,
  { id, projectId, branch, createdAt }: LoadedRun["row"],
): Promise<void> {
  await lockBranch(tx, projectId, branch);
  const later = await tx.run.findFirst({
    where: { projectId, branch, id: { not: id }, createdAt: { gte: createdAt } },
    select: { id: true },
  });
  if (later) throw new UserError("conflict", `The later run ${later.id} has ${branch} now. Go on with that one.`);
}

async function storeJobs(tx: Transaction, { state, effects, writes }: Session): Promise<void> {
  const added = effects.flatMap((effect) => (effect.type === "enqueue" ? [effect.job] : []));
  const withdrawn = effects.flatMap((effect) => (effect.type === "withdraw" ? [effect.job.id] : []));
  if (added.length > 0) {
    const data = added.map(({ id, kind, storyKey, commit, createdAt }) => {
      return { id, kind, storyKey, commit, runId: state.id, status: "queued", createdAt: new Date(createdAt) };
    });
    await tx.job.createMany({ data });
  }
  if (withdrawn.length > 0) await tx.job.deleteMany({ where: { id: { in: withdrawn } } });
  if (writes.job) await tx.job.updateMany({ where: { id: writes.job.id }, data: writes.job.data });
  if (writes.newIteration) await tx.iteration.createMany({ data: writes.newIteration });
  const judged = effects.find((effect) => effect.type === "judged");
  if (judged) {
    const { jobId, outcome, summary, verdicts } = judged;
    const data = { ...writes.iteration?.data, outcome, summary, verdicts: verdicts ? toJson(verdicts) : undefined };
    await tx.iteration.updateMany({ where: { jobId }, data });
  }
}

/** Stores a session in one transaction under the run's row lock. Its cost follows what changed, not the run's size. */
export async function storeSession(
  db: Database,
  session: Session,
): Promise<{ loaded: LoadedRun; activity: ActivityEntry[] }> {
  const { loaded, state, effects, writes } = session;
  const { id: runId, projectId, version } = loaded.row;
  const columns = { ...runColumns(state), ...writes.run, version: version + 1 };
  const at = new Date();
  const audit = effects.flatMap((effect) => {
    if (effect.type !== "record") return [];
    const { action, summary, storyKey } = effect;
    const { kind, id, name } = effect.by === "actor" ? session.actor : SYSTEM;
    return [
      {
        actorKind: kind,
        actorId: id,
        actorName: name,
        action,
        summary: storable(summary),
        projectId,
        runId,
        storyKey,
        at,
      },
    ];
  });

  await db.$transaction(async (tx) => {
    if (hasEnded(loaded.state.status) && !hasEnded(state.status)) await refuseIfSuperseded(tx, loaded.row);
    const { count } = await tx.run.updateMany({ where: { id: runId, version }, data: columns });
    if (count === 0) throw new StaleRunError();
    for (const story of session.changedStories()) {
      if (story.position >= loaded.state.stories.length) await tx.story.createMany({ data: storyRow(runId, story) });
      else await tx.story.updateMany({ where: { runId, key: story.key }, data: storyColumns(story) });
    }
    await storeJobs(tx, session);
    if (writes.learning) await tx.learning.createMany({ data: writes.learning });
    if (audit.length > 0) await tx.auditEntry.createMany({ data: audit });
  });
  return {
    loaded: { ...loaded, state, row: { ...loaded.row, ...columns } },
    activity: audit.map(({ actorId, ...entry }) => ({ ...entry, at: at.getTime() })),
  };
}
