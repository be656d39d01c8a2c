import { z } from "zod";
import { repositoryPathSchema } from "@/core/checks";
import { UserError } from "@/core/errors";
import type { Settings } from "@/core/settings";
import { listSome } from "@/core/text";
import { addNewStories } from "@/core/tracker/new-stories";
import { NothingOpen } from "@/core/tracker/stories";
import { runInputSchema, startRunSchema } from "@/protocol/inputs";
import { fromJson } from "../engine/rows";
import { type Context, defineOperation } from "../operation";
import { revisePrd } from "../prd/save";
import { findProject } from "../project/find";
import { findRun } from "../run/find";
import { baseReader } from "./base";
import { linkOf, linkPrd } from "./link";
import { openTracker } from "./open";
import { prdFileTracker } from "./prd-file";
import type { Reading } from "./tracker";

async function takeIn(context: Context, run: string, prdId: string, reading: Reading) {
  let outcome = { added: [] as string[], notices: [] as string[] };
  await revisePrd(context, { prdId, run }, async (document) => {
    const { row } = document;
    const link = linkOf(row);
    const { edited, ...rest } = addNewStories(document, reading.prd, { retired: row.retiredIds, tracked: link?.ids });
    outcome = rest;
    return {
      ...edited,
      action: "prd.imported",
      summary: `Refreshed, which added ${listSome(rest.added)}`,
      alsoStore: link ? (tx) => linkPrd(tx, { id: prdId }, { ...link, ids: rest.added }) : undefined,
    };
  });
  return outcome;
}

/** Adds the stories that are new where the run's came from. It changes and removes none. */
export const refreshRun = defineOperation({
  permission: "prd:edit",
  input: runInputSchema.extend({
    base: startRunSchema.shape.base,
    /** PRD files as the caller's checkout has them. */
    files: z
      .array(z.object({ path: repositoryPathSchema, text: z.string() }))
      .max(50)
      .default([]),
  }),
  async run(context, { run: name, base, files }) {
    const { db } = context;
    const run = await findRun(db, name);
    const project = await findProject(db, run.projectId);
    const own = await db.runPrd.findMany({
      where: { runId: run.id },
      select: { path: true, prd: true },
      orderBy: { path: "asc" },
    });
    if (own.length === 0) throw new UserError("bad_input", `${run.name} has no PRD and no tracker to refresh.`);
    const readBase = baseReader(context, project, base, fromJson<Settings>(run.settings).baseBranch);
    async function read({ path, prd }: (typeof own)[number]): Promise<Reading> {
      const link = linkOf(prd);
      if (!link) return prdFileTracker(readBase, files.find((file) => file.path === path) ?? { path }).read();
      const { query, place } = link;
      const tracker = await openTracker(context, project, query, readBase);
      if (tracker.place !== place) throw new UserError("conflict", `The project no longer uses ${place}.`);
      return tracker.read();
    }
    const result = { added: [] as string[], notices: [] as string[] };
    for (const file of own) {
      const reading = await read(file).catch((error) => (error instanceof NothingOpen ? error : Promise.reject(error)));
      const { added, notices } =
        reading instanceof NothingOpen
          ? { added: [], notices: [] }
          : await takeIn(context, run.id, file.prd.id, reading);
      result.added.push(...added);
      result.notices.push(...(reading.notices ?? []), ...notices);
    }
    return result;
  },
});
