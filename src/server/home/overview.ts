import { z } from "zod";
import { ENDED_STATUSES, hasEnded, LIMIT_REASONS, RUN_STATUSES } from "@/core/statuses";
import { DAY_MS } from "@/core/time";
import { may, visibleProjects } from "../auth/actor";
import type { Database } from "../database/client";
import type { Prisma } from "../database/generated/client";
import { defineOperation } from "../operation";
import { runSummaryInclude, runSummaryOmit, toRunSummary } from "../run/views";
import { SAMPLE_FOLDER } from "../sample/repository";
import { totalsSince } from "./totals";
import { findWaitingStories } from "./waiting";

const MAX_RUNS = 100;
const MAX_ENDED_RUNS = 20;
const MAX_STORIES_PER_RUN = 3;

function findActive(db: Database, project: Prisma.ProjectWhereInput) {
  const status = { in: RUN_STATUSES.filter((each) => !hasEnded(each)) };
  return db.run.findMany({
    where: { status, isHidden: false, project },
    include: runSummaryInclude,
    omit: runSummaryOmit,
    orderBy: { createdAt: "desc" },
    take: MAX_RUNS,
  });
}

/** Runs that ended against everyone's wishes this week, and that nobody has dismissed. */
function findEndedBadly(db: Database, project: Prisma.ProjectWhereInput) {
  return db.run.findMany({
    where: {
      isHidden: false,
      project,
      status: { in: [...ENDED_STATUSES] },
      endedAt: { gt: new Date(Date.now() - 7 * DAY_MS) },
      AND: [
        { OR: [{ status: "failed" }, { reasonCode: { in: [...LIMIT_REASONS, "stop_on_failure"] } }] },
        { OR: [{ dismissedAt: null }, { dismissedAt: { lt: db.run.fields.endedAt } }] },
      ],
    },
    include: runSummaryInclude,
    omit: runSummaryOmit,
    orderBy: { endedAt: "desc" },
    take: MAX_ENDED_RUNS,
  });
}

/** How far a new admin has come. Null once a project other than the sample has a run. */
async function findFirstUse(db: Database) {
  const own = { NOT: { source: { endsWith: `/${SAMPLE_FOLDER}` } } };
  if (await db.project.findFirst({ where: { ...own, runs: { some: { isHidden: false } } }, select: { id: true } }))
    return null;
  const [project, sampleRuns] = await Promise.all([
    db.project.findFirst({ where: own, select: { id: true, name: true } }),
    db.run.count({ where: { isHidden: false } }),
  ]);
  return { project, triedSample: sampleRuns > 0 };
}

export const getOverview = defineOperation({
  permission: "read",
  input: z.void(),
  async run(context) {
    const { db, actor } = context;
    const project = visibleProjects(actor);
    const [active, endedBadly, working, firstUse, lastDay] = await Promise.all([
      findActive(db, project),
      findEndedBadly(db, project),
      db.story.findMany({
        where: { status: { in: ["running", "checking"] }, run: { project } },
        select: { runId: true, key: true, title: true },
      }),
      may(actor, "project:add-path") ? findFirstUse(db) : null,
      totalsSince(context, Date.now() - DAY_MS),
    ]);
    // A run that changes between the two reads is in both.
    const rows = new Map([...active, ...endedBadly].map((row) => [row.id, row]));
    const runs = await Promise.all(
      [...rows.values()].map(toRunSummary).map(async (run) => {
        const hasAny = run.storyCounts.needs_attention + run.storyCounts.failed > 0;
        const waiting = hasAny ? await findWaitingStories(db, run.id, MAX_STORIES_PER_RUN) : [];
        const needsPerson = waiting.length > 0 || run.status === "needs_attention" || hasEnded(run.status);
        return { run, needsPerson, waiting, working: working.filter(({ runId }) => runId === run.id) };
      }),
    );
    return { runs, needsPerson: runs.filter((each) => each.needsPerson).length, firstUse, lastDay };
  },
});
