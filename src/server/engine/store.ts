import { isDeepStrictEqual } from "node:util";
import { hookOf } from "@/core/engine/hooks";
import type { StoryState } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { hasEnded } from "@/core/statuses";
import type { ActivityEntry } from "@/protocol/views";
import { auditRow } from "../audit/record";
import { describeRunChange } from "../audit/run-change";
import { SYSTEM } from "../auth/actor";
import { type Write, writeTogether } from "../database/write-together";
import { refuseArchived } from "../project/archive";
import { findProject } from "../project/find";
import { withBranchLock } from "../run/branch-lock";
import type { Platform } from "../services";
import type { LoadedRun } from "./load";
import { runColumns, storyColumns, storyRow } from "./rows";
import type { Session } from "./session";

/** The row has moved on since it was read, as when a commit went through but its answer was lost. */
export class StaleRunError extends Error {}

export function hasChanged({ loaded, state, effects, writes }: Session, changedStories: number): boolean {
  if (effects.length + changedStories + Object.keys(writes).length > 0) return true;
  return !isDeepStrictEqual({ ...loaded.state, stories: null }, { ...state, stories: null });
}

const listOf = <Row>(row: Row | undefined) => (row ? [row] : []);

function storyWrites(session: Session): Write[] {
  const runId = session.state.id;
  const before = session.loaded.state.stories;
  const changed = session.changedStories();
  const isAsDefined = ({ position, definition }: StoryState) => before[position]?.definition === definition;
  const updated = changed.filter(isAsDefined).map((story) => ({ runId, key: story.key, ...storyColumns(story) }));
  const defined = changed.filter((story) => !isAsDefined(story)).map((story) => storyRow(runId, story));
  const known = new Set(defined.length > 0 ? before.map(({ key }) => key) : []);
  return [
    { action: "insert", table: "Story", rows: defined.filter(({ key }) => !known.has(key)) },
    { action: "update", table: "Story", key: ["runId", "key"], rows: defined.filter(({ key }) => known.has(key)) },
    { action: "update", table: "Story", key: ["runId", "key"], rows: updated },
    {
      action: "update",
      table: "RunPrd",
      key: ["runId", "path"],
      rows: listOf(session.writes.prd).map(({ description, ...row }) => row),
    },
  ];
}

function jobWrites({ state, effects, writes }: Session): Write[] {
  const withdrawn = effects.flatMap((effect) => (effect.type === "withdraw" ? [effect.job.id] : []));
  const added = effects
    .flatMap((effect) => (effect.type === "enqueue" && !withdrawn.includes(effect.job.id) ? [effect.job] : []))
    .map(({ id, kind, step, storyKey, commit, createdAt }) => ({
      ...{ id, kind, storyKey, commit, hook: hookOf({ kind, step }) },
      ...{ runId: state.id, status: "queued", createdAt: new Date(createdAt) },
    }));
  const judged = effects.flatMap((effect) => {
    if (effect.type !== "judged") return [];
    const { type, ...judgement } = effect;
    return [{ ...writes.iteration, ...judgement }];
  });
  return [
    { action: "insert", table: "Job", rows: added },
    { action: "delete", table: "Job", key: ["id"], rows: withdrawn.map((id) => ({ id })) },
    { action: "update", table: "Job", key: ["id"], rows: listOf(writes.job) },
    { action: "insert", table: "Iteration", rows: listOf(writes.newIteration) },
    { action: "update", table: "Iteration", key: ["jobId"], rows: judged },
    { action: "insert", table: "Learning", rows: listOf(writes.learning) },
  ];
}

/** Stores a session in one transaction under the run's row lock. Its cost follows what changed, not the run's size. */
export async function storeSession(
  { pool, db }: Platform,
  session: Session,
): Promise<{ loaded: LoadedRun; activity: ActivityEntry[] }> {
  const { loaded, state, effects, writes } = session;
  const { id: runId, projectId, branch, version, createdAt } = loaded.row;
  const columns = { ...runColumns(state), ...writes.run, id: runId, version: version + 1 };
  const at = new Date();
  const audit = effects.flatMap((effect) => {
    if (effect.type !== "record") return [];
    const { by, action, summary, storyKey } = effect;
    const data = by === "actor" ? { ...describeRunChange(loaded.state, state, storyKey), ...effect.data } : effect.data;
    const row = auditRow(by === "actor" ? session.actor : SYSTEM, {
      action,
      summary,
      projectId,
      runId,
      storyKey,
      data,
    });
    return [{ ...row, data: row.data ?? null, at }];
  });
  const rows: Write[] = [
    ...storyWrites(session),
    ...jobWrites(session),
    { action: "insert", table: "AuditEntry", rows: audit },
  ];
  const write = () => writeTogether(pool, { table: "Run", row: columns, version }, rows);

  async function writeUnlessSuperseded(): Promise<boolean> {
    refuseArchived(await findProject(db, projectId));
    const where = { projectId, branch, id: { not: runId }, createdAt: { gte: createdAt } };
    const later = await db.run.findFirst({ where, select: { id: true } });
    if (later) throw new UserError("conflict", `The later run ${later.id} has ${branch} now. Go on with that one.`);
    return write();
  }
  const reopens = hasEnded(loaded.state.status) && (!hasEnded(state.status) || state.head !== loaded.state.head);
  if (!(await (reopens ? withBranchLock(projectId, branch, writeUnlessSuperseded) : write())))
    throw new StaleRunError();
  const prds = loaded.prds.map((prd) => (prd.path === writes.prd?.path ? writes.prd : prd));
  return {
    loaded: { ...loaded, state, prds, row: { ...loaded.row, ...columns } },
    activity: audit.map(({ actorId, tokenId, tokenName, address, data, ...entry }) => ({ ...entry, at: at.getTime() })),
  };
}
