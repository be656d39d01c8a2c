import { UserError } from "@/core/errors";
import { parsePrd } from "@/core/prd/parse";
import type { Prd, PrdFile } from "@/core/prd/types";
import { setPasses } from "@/core/prd/write-back";
import type { Hub } from "../hub/hub";

export interface ReadPrd extends PrdFile {
  prd: Prd;
}

export async function readPrds(hub: Hub, tree: string, files: { path: string; text?: string }[]): Promise<ReadPrd[]> {
  const twice = files.find(({ path }, index) => files.findIndex((other) => other.path === path) !== index);
  if (twice) throw new UserError("bad_input", `${twice.path} is named twice.`);
  return Promise.all(
    files.map(async ({ path, text: given }) => {
      const text = given ?? (await hub.readText(tree, path));
      if (text === null) throw new UserError("bad_input", `The repository has no file ${path}.`);
      return { path, text, prd: parsePrd({ path, text }) };
    }),
  );
}

/** Marks what the branch has done already. The title must match too, since a new PRD often reuses ids. */
export async function withBranchProgress(hub: Hub, tree: string, file: ReadPrd): Promise<ReadPrd> {
  const { path, prd } = file;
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
  return { path, text, prd: parsePrd({ path, text }) };
}
