import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { initialState } from "@/core/engine/initial";
import { pluralise } from "@/core/format";
import { summariseHints } from "@/core/prd/hints";
import { proposeBranch } from "@/core/run-branch";
import { combinePrds, selectStories } from "@/core/selection";
import { type Workflow, workflowSchema } from "@/core/workflow/schema";
import type { StartRunInput } from "@/protocol/inputs";
import type { Context } from "../operation";
import { requireChoices } from "../profile/require-choices";
import { refuseArchived } from "../project/archive";
import { findProject } from "../project/find";
import { refuseTrackedFiles } from "../secret-file/refuse-tracked";
import { authorizeRunSecrets } from "../settings/authorize-run";
import { findBase } from "./base";
import { effectiveSettings } from "./effective-settings";
import { newRunId } from "./new-run";
import { readPrds, withBranchProgress } from "./read-prds";
import { findBranchTip, findPredecessor, refuseNestedBranch } from "./starting-point";

let storyLoop: Promise<Workflow> | undefined;

export function loadStoryLoop(packageRoot: string): Promise<Workflow> {
  storyLoop ??= readFile(join(packageRoot, "workflows", "prd.yaml"), "utf8").then((text) =>
    workflowSchema.parse(parse(text)),
  );
  return storyLoop;
}

/** Everything about a new run that can be settled, or refused, before it exists. */
export async function prepareRun(context: Context, input: StartRunInput) {
  const { db, hubs, config } = context;
  authorizeRunSecrets(context.actor, input.projectId, input);
  const project = await findProject(db, input.projectId);
  refuseArchived(project);
  const [hub] = await Promise.all([hubs.open(project.id), context.ownWorker.wake()]);
  const base = await findBase(context, hub, project, input);
  const baseTree = await hub.treeOf(base.commit);
  let prds = await readPrds(db, hub, baseTree, input);

  const prd = prds[0]?.prd ?? { name: project.name, branchName: null };
  const { name, branch, notice } = proposeBranch({ ...input, prd, defaultBranch: project.defaultBranch });
  await refuseNestedBranch(db, project.id, branch, [project.defaultBranch, ...base.branches.keys()]);
  const predecessor = await findPredecessor(db, project.id, branch);
  const tip = await findBranchTip(hub, branch, base.commit, [predecessor?.head, base.branches.get(branch)]);
  const head = tip ?? base.commit;
  const headTree = await hub.treeOf(head);
  await refuseTrackedFiles(db, hub, project.id, headTree, input.files);
  if (tip) prds = await Promise.all(prds.map((file) => withBranchProgress(hub, headTree, file)));

  const all = combinePrds(prds);
  const stories = selectStories(all, input.select);
  const facts = {
    project,
    hub,
    tree: baseTree,
    layer: input.settings,
    prdPaths: prds.map(({ path }) => path),
    stories: all,
  };
  const { settings, sources } = await effectiveSettings(context, facts);
  const workflow = await loadStoryLoop(config.packageRoot);
  const state = initialState({
    id: newRunId(),
    head,
    settings,
    workflow,
    once: input.once,
    stories,
  });
  await requireChoices(context, state, input.settings, await context.accounting.catalog.personOf(context.actor));

  const done = stories.filter(({ definition }) => definition.passes).length;
  const isChecked = settings.checks?.some(({ advisory }) => !advisory);
  const notices = [
    notice,
    ...(await base.fetchContent(head)),
    tip && `${branch} exists, so the run continues on it from ${tip.slice(0, 7)}.`,
    done > 0 &&
      `${pluralise(done, "story")} ${done === 1 ? "is" : "are"} marked as passing already, and will not be run.`,
    !isChecked && 'There are no checks, so stories will be labelled "unverified".',
    ...summariseHints(stories),
    !settings.sandbox && "The sandbox is off: agents and checks can do whatever the worker's user can.",
  ].filter((text) => typeof text === "string");
  return {
    project,
    hub,
    headTree,
    name,
    branch,
    prds,
    state,
    sources,
    notices,
    predecessor,
    continuesBranch: tip !== null,
  };
}
