import type { Bookkeeping } from "@/core/engine/state";
import type { SettingSources, Settings } from "@/core/settings";
import type { Workflow } from "@/core/workflow/schema";
import { runInputSchema } from "@/protocol/inputs";
import type { RunDetail } from "@/protocol/views";
import type { Database } from "../database/client";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { findRun } from "./find";
import { whyNotSteer } from "./may-steer";
import { toRunSummary, toStoryView, viewQueue } from "./views";

/** The run is read first, so its stories are never older than its version: a change that follows can be applied on top. */
export async function readRunDetail(db: Database, idOrName: string): Promise<RunDetail> {
  const row = await findRun(db, idOrName);
  const [stories, prds] = await Promise.all([
    db.story.findMany({ where: { runId: row.id }, orderBy: { position: "asc" } }),
    db.runPrd.findMany({
      where: { runId: row.id },
      select: { prdId: true, name: true, path: true },
      orderBy: { path: "asc" },
    }),
  ]);
  const { id, routes } = fromJson<Workflow>(row.workflow);
  return {
    run: toRunSummary(row),
    workflow: { id, isStoryLoop: routes !== null },
    settings: fromJson<Settings>(row.settings),
    settingSources: fromJson<SettingSources>(row.settingSources),
    notices: row.notices,
    prds,
    stories: stories.map(toStoryView),
    queue: viewQueue(fromJson<Bookkeeping>(row.engine)),
  };
}

export const getRun = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run(context, { run }): Promise<RunDetail> {
    const detail = await readRunDetail(context.db, run);
    const { id, projectId } = detail.run;
    const why = await whyNotSteer(context, projectId, { id, settings: detail.settings });
    return why ? { ...detail, isLocked: true } : detail;
  },
});
