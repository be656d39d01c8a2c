import type { StoryDefinition } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import type { Prd, PrdFile } from "@/core/prd/types";
import { setPasses } from "@/core/prd/write-back";
import { sha256 } from "@/node/hash";
import type { Database } from "../database/client";
import type { Prd as PrdRow } from "../database/generated/client";
import { fromJson } from "../engine/rows";
import { withoutBlocking } from "./without-blocking";

/** A stored PRD's latest version, with the stories marked that its runs have finished since. */
export interface Document extends PrdFile {
  row: PrdRow;
  prd: Prd;
  /** Whatever a run finishes after this time is not in it. */
  readAt: Date;
}

/** People use one prd.json for feature after feature, so its path alone does not tell which PRD it is. */
export const identityOf = (path: string, name: string) => sha256(`${path}\0${name}`);

export async function findPrd(db: Database, prdId: string, projectId?: string): Promise<PrdRow> {
  const row = await db.prd.findUnique({ where: { id: prdId, projectId } });
  if (!row) throw new UserError("not_found", "There is no such PRD.");
  return row;
}

export async function findVersion(db: Database, prdId: string, number: number) {
  const version = await db.prdVersion.findUnique({ where: { prdId_number: { prdId, number } } });
  if (!version) throw new UserError("not_found", `This PRD has no version ${number}.`);
  return version;
}

/** The ids of the stories that a run has finished. The title must match too, since ids get used again. */
export async function finishedIds(db: Database, row: PrdRow, prd: Prd, since?: Date): Promise<string[]> {
  const stories = await db.story.findMany({
    where: { run: { prds: { some: { prdId: row.id } } }, status: "done", endedAt: { gt: since ?? new Date(0) } },
    select: { definition: true },
  });
  const finished = new Set(
    stories.map(({ definition }) => {
      const { prdPath, id, title } = fromJson<StoryDefinition>(definition);
      return JSON.stringify([prdPath, id, title]);
    }),
  );
  return prd.stories.filter(({ id, title }) => finished.has(JSON.stringify([row.path, id, title]))).map(({ id }) => id);
}

export function withDone(file: PrdFile, prd: Prd, ids: string[]): PrdFile & { prd: Prd } {
  const done = new Set(ids);
  const stories = prd.stories.map((story) => (done.has(story.id) ? { ...story, passes: true } : story));
  return { path: file.path, text: setPasses(file, ids, true), prd: { ...prd, stories } };
}

/** Landings are folded in here, when the PRD is read, so that they cost a run nothing. */
export async function readDocument(db: Database, row: PrdRow): Promise<Document> {
  const readAt = new Date();
  const { text, createdAt } = await findVersion(db, row.id, row.version);
  const file = { path: row.path, text };
  const prd = await withoutBlocking("parsePrd", file);
  return { row, readAt, ...withDone(file, prd, await finishedIds(db, row, prd, createdAt)) };
}
