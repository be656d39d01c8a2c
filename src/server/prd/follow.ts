import { UserError } from "@/core/errors";
import type { EditedPrd } from "@/core/prd/edit/apply";
import { parsePrd } from "@/core/prd/parse";
import { setPasses } from "@/core/prd/write-back";
import { ENDED_STATUSES } from "@/core/statuses";
import { oneLine } from "@/core/text";
import type { Database } from "../database/client";
import type { Prd as PrdRow } from "../database/generated/client";
import { seedPrds } from "../engine/owned-files";
import type { Session } from "../engine/session";
import { buildCommit } from "../hub/commit-builder";
import type { Context } from "../operation";
import { controlRun } from "../run/controls";
import { findRun } from "../run/find";

/** The runs that have not ended and are at the latest version, and the one that a person named. */
export async function findFollowers(db: Database, { id: prdId, version }: PrdRow, named?: string): Promise<string[]> {
  const run = named === undefined ? null : await findRun(db, named);
  const going = { version, run: { status: { notIn: [...ENDED_STATUSES] } } };
  const links = await db.runPrd.findMany({
    where: { prdId, OR: run ? [going, { runId: run.id }] : [going] },
    select: { runId: true },
  });
  const runIds = links.map(({ runId }) => runId);
  if (!run) return runIds;
  if (!runIds.includes(run.id)) throw new UserError("bad_input", `${run.name} is not a run of this PRD.`);
  const { projectId, branch, createdAt } = run;
  const later = await db.run.findFirst({
    where: { projectId, branch, createdAt: { gt: createdAt } },
    select: { id: true },
  });
  if (later) throw new UserError("conflict", `The later run ${later.id} has ${branch} now. Go on with that one.`);
  return runIds;
}

/** The file with each of the run's stories marked as the run has it. */
function asRunHasIt({ state }: Session, path: string, text: string): string {
  const own = state.stories.filter(({ definition }) => definition.prdPath === path);
  const ids = (isDone: boolean) =>
    own.filter(({ status }) => (status === "done") === isDone).map(({ definition }) => definition.id);
  return setPasses({ path, text: setPasses({ path, text }, ids(true), true) }, ids(false), false);
}

async function commitFile(session: Session, path: string, text: string): Promise<void> {
  const { hub, state, actor } = session;
  const tree = await hub.treeOf(state.head);
  // The base's own copy is no guide: the first landing would replace it with the file as the run was started with.
  const seeds = await seedPrds(session, state.head);
  if (text === (seeds.get(path) ?? (await hub.readText(tree, path)))) return;
  const message = `chore: edit ${oneLine(path)}\n\nRalph-Run: ${state.id}\nRalph-Edited-By: ${oneLine(actor.name)}`;
  const author = state.settings.commitAuthor;
  const commit = await buildCommit(hub, { tree, edits: seeds.set(path, text), parent: state.head, message, author });
  session.apply({ type: "prdCommitted", commit });
}

interface Version extends EditedPrd {
  prdId: string;
  version: number;
  done: string[];
  reset: string[];
}

export async function bringRunUpToDate(context: Context, runId: string, latest: Version): Promise<void> {
  const { prd, prdId, version, done, reset } = latest;
  await controlRun(context, runId, async (session) => {
    const own = session.loaded.prds.find((file) => file.prdId === prdId);
    if (!own || own.version === version) return;
    const { path } = own;
    const knownIds = parsePrd(own).stories.map(({ id }) => id);
    session.apply({ type: "prdEdited", prdPath: path, stories: prd.stories, knownIds, done, reset });
    const text = asRunHasIt(session, path, latest.text);
    await commitFile(session, path, text);
    session.writes.prd = { ...own, text, version, name: prd.name, description: prd.description };
  });
}
