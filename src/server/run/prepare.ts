import { initialState } from "@/core/engine/initial";
import { pluralise } from "@/core/format";
import { summariseHints } from "@/core/prd/hints";
import { proposeBranch } from "@/core/run-branch";
import { combinePrds, selectStories } from "@/core/selection";
import { resolveSettings } from "@/core/settings";
import { isReadOnly } from "@/core/workflow/schema";
import { namesakeOf } from "@/core/workflow/standing-story";
import type { StartRunInput } from "@/protocol/inputs";
import type { Context } from "../operation";
import { requireChoices } from "../profile/require-choices";
import { signInNotice } from "../profile/sign-in-notice";
import { refuseArchived } from "../project/archive";
import { findProject } from "../project/find";
import { fitPullRequest } from "../pull-request/fit";
import { noticesOfWithheld } from "../secret-file/names";
import { refuseTrackedFiles } from "../secret-file/refuse-tracked";
import { authorizeRunSecrets } from "../settings/authorize-run";
import { checkTemplate } from "../template/check";
import { chooseWorkflow } from "../workflow/choose";
import { fitToWorkflow } from "../workflow/standing-settings";
import { authorizePublishing } from "./authorize-push";
import { authorizeWorkflow } from "./authorize-workflow";
import { findBase } from "./base";
import { effectiveSettings } from "./effective-settings";
import { newRunId } from "./new-run";
import { readPrds, withBranchProgress } from "./read-prds";
import { loadSettingLayers } from "./setting-layers";
import { findBranchTip, findPredecessor, refuseNestedBranch } from "./starting-point";

/** For a run that the server starts for a purpose of its own. */
export interface Internal {
  /** It waits for a person to resume it, so its agent need not be installed yet. */
  isPaused?: boolean;
}

/** Everything about a new run that can be settled, or refused, before it exists. */
export async function prepareRun(context: Context, input: StartRunInput, internal: Internal = {}) {
  const { db, hubs } = context;
  authorizeRunSecrets(context.actor, input.projectId, input);
  const project = await findProject(db, input.projectId);
  refuseArchived(project);
  const [hub, layers] = await Promise.all([
    hubs.open(project.id),
    loadSettingLayers(context, project),
    context.ownWorker.wake(),
  ]);
  const { baseBranch } = resolveSettings({ ...layers, run: input.settings }).settings;
  const base = await findBase(context, hub, project, input, baseBranch);
  const baseTree = await hub.treeOf(base.commit);
  const [read, { workflow, story, firstStep }] = await Promise.all([
    readPrds(context, project, hub, baseTree, input),
    chooseWorkflow(context, project, hub, baseTree, input),
  ]);
  let prds = read;

  const prd = prds[0]?.prd ?? {
    name: story ? namesakeOf(workflow, story) : project.name,
    branchName: null,
  };
  const { name, branch, notice } = proposeBranch({ ...input, prd, defaultBranch: project.defaultBranch, baseBranch });
  await refuseNestedBranch(db, project.id, branch, [project.defaultBranch, ...base.branches.keys()]);
  const predecessor = await findPredecessor(db, project.id, branch);
  const tip = await findBranchTip(hub, branch, base.commit, [predecessor?.head, base.branches.get(branch)]);
  const head = tip ?? base.commit;
  const headTree = await hub.treeOf(head);
  await refuseTrackedFiles(db, hub, project.id, headTree, input.files);
  if (tip) prds = await Promise.all(prds.map((file) => withBranchProgress(hub, headTree, file)));

  const all = combinePrds(prds);
  const stories = story ? [story] : selectStories(all, input.select);
  const facts = {
    project,
    hub,
    tree: baseTree,
    layer: input.settings,
    layers,
    prdPaths: prds.map(({ path }) => path),
    stories: all,
  };
  const { settings, sources } = await effectiveSettings(context, facts);
  const fitting = { workflow, project, hub, base: base.commit, settings, sources };
  const workflowNotices = await fitToWorkflow(fitting);
  await authorizeWorkflow(context, fitting);
  await authorizePublishing(context, fitting, branch, head);
  const pullNotices = await fitPullRequest(context, fitting, branch);
  if (settings.promptTemplate) await checkTemplate(context.config, settings);
  const state = initialState({
    id: newRunId(),
    firstStep,
    head,
    settings,
    workflow,
    once: input.once,
    stories,
  });
  if (internal.isPaused) state.intent = "pause";
  else
    await requireChoices(
      context,
      project.id,
      state,
      input.settings,
      await context.accounting.catalog.personOf(context.actor),
    );

  const done = stories.filter(({ definition }) => definition.passes).length;
  const isChecked = settings.checks?.some(({ advisory }) => !advisory);
  const notices = [
    notice,
    ...prds.flatMap((file) => file.notices ?? []),
    ...(await base.fetchContent(head)),
    tip && `${branch} exists, so the run continues on it from ${tip.slice(0, 7)}.`,
    done > 0 &&
      `${pluralise(done, "story")} ${done === 1 ? "is" : "are"} marked as passing already, and will not be run.`,
    !isChecked &&
      !isReadOnly(workflow) &&
      `There are no checks, so ${story ? "the result" : "stories"} will be labelled "unverified".`,
    ...(story ? workflowNotices : summariseHints(stories)),
    ...pullNotices,
    !internal.isPaused && (await signInNotice(context, project.id, settings, input.variables)),
    ...(await noticesOfWithheld(db, project.id, settings)),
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
