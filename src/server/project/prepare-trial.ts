import type { TrialInput } from "@/protocol/inputs";
import type { Context } from "../operation";
import { findBase } from "../run/base";
import { projectSettings } from "../run/effective-settings";
import { refuseTrackedFiles } from "../secret-file/refuse-tracked";
import { refuseArchived } from "./archive";
import { findProject } from "./find";

/** The commit and the settings for trying a project out, in a test or a shell. */
export async function prepareTrial(context: Context, input: TrialInput) {
  const project = await findProject(context.db, input.projectId);
  refuseArchived(project);
  const hub = await context.hubs.open(project.id);
  const base = await findBase(context, hub, project, { base: input.base, branches: {} });
  const tree = await hub.treeOf(base.commit);
  await refuseTrackedFiles(context.db, hub, project.id, tree, input.files);
  const { settings, sources } = await projectSettings(context, { project, hub, tree, layer: input.settings });
  return { project, hub, commit: base.commit, notices: await base.fetchContent(base.commit), settings, sources };
}
