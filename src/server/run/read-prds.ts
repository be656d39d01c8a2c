import { UserError } from "@/core/errors";
import { parsePrd } from "@/core/prd/parse";
import { setPasses } from "@/core/prd/write-back";
import type { StartRunInput } from "@/protocol/inputs";
import type { Project } from "../database/generated/client";
import { readUtf8 } from "../hub/encoded-text";
import type { Hub } from "../hub/hub";
import { findPrd, readDocument } from "../prd/document";
import type { Services } from "../services";
import { openTracker } from "../tracker/open";
import { prdFileTracker } from "../tracker/prd-file";
import type { Reading } from "../tracker/tracker";

export interface ReadPrd extends Reading {
  /** The version that it is, for one that was named by its id. */
  stored?: { prdId: string; version: number };
}

export async function readPrds(
  services: Services,
  project: Project,
  hub: Hub,
  tree: string,
  { projectId, prds }: StartRunInput,
): Promise<ReadPrd[]> {
  const { db } = services;
  const readBase = (path: string) => readUtf8(hub, tree, path);
  const files = await Promise.all(
    prds.map(async (named): Promise<ReadPrd> => {
      if ("prdId" in named) {
        const { row, path, text, prd } = await readDocument(db, await findPrd(db, named.prdId, projectId));
        return { path, text, prd, stored: { prdId: row.id, version: row.version } };
      }
      if (!("tracker" in named)) return prdFileTracker(readBase, named).read();
      // An issue can still be open when its story has been merged.
      return withBranchProgress(
        hub,
        tree,
        await (await openTracker(services, project, named.tracker, readBase)).read(),
      );
    }),
  );
  const twice = files.find(({ path }, index) => files.findIndex((other) => other.path === path) !== index);
  if (twice) throw new UserError("bad_input", `${twice.path} is named twice.`);
  return files;
}

/** Marks what the branch has done already. The title must match too, since a new PRD often reuses ids. */
export async function withBranchProgress(hub: Hub, tree: string, file: ReadPrd): Promise<ReadPrd> {
  const { path, prd, stored } = file;
  // It knows what its runs have done, and what a person has reset since.
  if (stored) return file;
  const onBranch = await hub.readText(tree, path);
  if (onBranch === null || onBranch === file.text) return file;
  let done: Map<string, string>;
  try {
    done = new Map(
      parsePrd({ path, text: onBranch }).stories.flatMap(({ id, title, passes }) => (passes ? [[id, title]] : [])),
    );
  } catch (error) {
    if (error instanceof UserError) return file;
    throw error;
  }
  const ids = prd.stories.filter(({ id, title }) => done.get(id) === title).map(({ id }) => id);
  const text = setPasses(file, ids, true);
  return { ...file, text, prd: parsePrd({ path, text }) };
}
