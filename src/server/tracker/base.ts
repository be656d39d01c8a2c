import type { Project } from "../database/generated/client";
import type { Context } from "../operation";
import { findBase } from "../run/base";
import type { ReadBase } from "./prd-file";

/** The commit that the caller has sent, else the default branch's, which is fetched only if a file is asked for. */
export function baseReader(
  context: Context,
  project: Project,
  base: string | undefined,
  baseBranch: string | null,
): ReadBase {
  return async (path) => {
    const hub = await context.hubs.open(project.id);
    const { commit } = await findBase(context, hub, project, { base, branches: {} }, baseBranch);
    return hub.readText(await hub.treeOf(commit), path);
  };
}
