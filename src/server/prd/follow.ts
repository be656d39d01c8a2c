import { decide } from "@/core/engine/decide";
import { UserError } from "@/core/errors";
import type { EditedPrd } from "@/core/prd/edit/apply";
import type { Settings } from "@/core/settings";
import { ENDED_STATUSES } from "@/core/statuses";
import type { Prd as PrdRow } from "../database/generated/client";
import { differsFrom, markedAs } from "../engine/owned-files";
import { fromJson } from "../engine/rows";
import type { Context } from "../operation";
import { controlRun } from "../run/controls";
import { findRun } from "../run/find";
import { authorizeSteering, whyNotSteer } from "../run/may-steer";
import { withoutBlocking } from "./without-blocking";

/** The runs that have not ended, are at the latest version and that the person may steer, and the one that they named. */
export async function findFollowers(context: Context, prd: PrdRow, named?: string): Promise<string[]> {
  const { db } = context;
  const { id: prdId, version } = prd;
  const run = named === undefined ? null : await findRun(db, named);
  const going = { version, run: { status: { notIn: [...ENDED_STATUSES] } } };
  const links = await db.runPrd.findMany({
    where: { prdId, OR: run ? [going, { runId: run.id }] : [going] },
    select: { runId: true, run: { select: { settings: true } } },
  });
  const runIds: string[] = [];
  for (const link of links) {
    const steered = { id: link.runId, settings: fromJson<Settings>(link.run.settings) };
    if (link.runId === run?.id) await authorizeSteering(context, prd.projectId, steered);
    if (!(await whyNotSteer(context, prd.projectId, steered))) runIds.push(link.runId);
  }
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
    const knownIds = (await withoutBlocking("parsePrd", own)).stories.map(({ id }) => id);
    const edit = { type: "prdEdited", prdPath: path, stories: prd.stories, knownIds, done, reset } as const;
    // The marks follow from the edit, and whether the run may end follows from the marks, so it is tried out first.
    const { state } = decide(session.state, { ...edit, differsFromHead: false }, session.world());
    const text = markedAs(state.stories, { path, text: latest.text });
    session.apply({ ...edit, differsFromHead: await differsFrom(session.hub, state.head, { path, text }) });
    session.writes.prd = { ...own, text, version, name: prd.name, description: prd.description };
  });
}
