import type { StoryDefinition } from "@/core/engine/state";
import { hasEnded, type RunStatus } from "@/core/statuses";
import type { Database } from "../database/client";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { toStoryView } from "../run/views";
import { findPrd, readDocument } from "./document";
import { prdInputSchema } from "./fields";

const MAX_RUNS = 20;

/** Newest first, each with where the PRD's stories stand in it, by their ids. */
async function readRuns(db: Database, prdId: string, path: string) {
  const links = await db.runPrd.findMany({
    where: { prdId },
    orderBy: { run: { createdAt: "desc" } },
    take: MAX_RUNS,
    select: { version: true, run: { select: { id: true, name: true, status: true, createdAt: true, stories: true } } },
  });
  return links.map(({ version, run: { stories, status, createdAt, ...run } }) => ({
    ...run,
    version,
    status: status as RunStatus,
    isGoing: !hasEnded(status as RunStatus),
    createdAt: createdAt.getTime(),
    stories: stories.flatMap((row) => {
      const { id, prdPath } = fromJson<StoryDefinition>(row.definition);
      const { key, status, proof, iterations, endedAt } = toStoryView(row);
      return prdPath === path ? [{ id, key, status, proof, iterations, endedAt }] : [];
    }),
  }));
}

export const getPrd = defineOperation({
  permission: "read",
  input: prdInputSchema,
  async run({ db }, { prdId }) {
    const row = await findPrd(db, prdId);
    const { projectId, path, version } = row;
    const [{ text, prd }, runs, project] = await Promise.all([
      readDocument(db, row),
      readRuns(db, prdId, path),
      findProject(db, projectId),
    ]);
    return { prdId, projectId, projectName: project.name, path, version, text, ...prd, runs };
  },
});
