import { z } from "zod";
import { restartedState } from "@/core/engine/restart";
import type { RunState } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { parsePrd } from "@/core/prd/parse";
import { adjustableSettingsSchema } from "@/core/settings";
import { withNote } from "@/core/steering/notes";
import { resumeRunSchema } from "@/protocol/inputs";
import type { RunDetail } from "@/protocol/views";
import type { Transaction } from "../database/client";
import { mergeVariables, openVariables } from "../engine/load";
import { markedAs } from "../engine/owned-files";
import type { Session } from "../engine/session";
import { defineOperation } from "../operation";
import { requireChoices } from "../profile/require-choices";
import { refuseArchived } from "../project/archive";
import { findProject } from "../project/find";
import { fitPullRequest } from "../pull-request/fit";
import { authorizeRunSecrets } from "../settings/authorize-run";
import { steeringTextSchema } from "../steering/notes";
import { authorizePublishing } from "./authorize-push";
import { newRunId } from "./new-run";
import type { ReadPrd } from "./read-prds";
import { findPoint } from "./restart-point";
import { restartSettings } from "./restart-settings";
import { settleChanges } from "./settle-changes";
import { storeRun } from "./start";
import { refuseNestedBranch } from "./starting-point";

/** With the marks of that moment. */
function prdsAsOf({ loaded }: Session, { stories }: RunState): ReadPrd[] {
  return loaded.prds.map(({ path, text: latest, prdId, version }) => {
    const text = markedAs(stories, { path, text: latest });
    return { path, text, prd: parsePrd({ path, text }), stored: { prdId, version } };
  });
}

/** The first of BRANCH-2, BRANCH-3 and so on that no run has had. */
async function nextSuffix(db: Transaction, projectId: string, branch: string): Promise<string> {
  const runs = await db.run.groupBy({ by: ["branch"], where: { projectId, branch: { startsWith: `${branch}-` } } });
  let number = 2;
  while (runs.some((run) => run.branch === `${branch}-${number}`)) number++;
  return `-${number}`;
}

/** Does an iteration again, and all after it, in a new run on a new branch. The earlier run stays as it is. */
export const restartRun = defineOperation({
  permission: "run:start",
  input: z.object({
    jobId: z.string(),
    note: steeringTextSchema.optional(),
    settings: adjustableSettingsSchema.default({}),
    variables: resumeRunSchema.shape.variables,
  }),
  async run(context, { jobId, note, settings: requested, variables }): Promise<RunDetail> {
    const { db, actor, vault, engine, accounting } = context;
    const job = await db.job.findUnique({ where: { id: jobId }, include: { iteration: true } });
    if (!job) throw new UserError("not_found", `There is no job ${jobId}.`);
    const read = async (session: Session) => ({ session, point: await findPoint(session, job) });
    const { session, point } = (await engine.change(job.runId, actor, read)).result;
    const { hub, loaded } = session;
    const { row } = loaded;
    const project = await findProject(db, row.projectId);
    refuseArchived(project);
    authorizeRunSecrets(actor, project.id, { variables });

    const personId = await accounting.catalog.personOf(actor);
    const earlier = { ...loaded.state, settings: await restartSettings(context, project, session) };
    const restarted = restartedState(earlier, newRunId(), point);
    const { settings, sources } = await settleChanges(context, { ...row, personId }, restarted, requested);
    let state = { ...restarted, settings: { ...restarted.settings, ...settings } };
    await requireChoices(context, project.id, state, {}, personId);
    if (note) state = withNote(state, { text: note, storyKey: point.storyKey, by: actor.name, at: Date.now() });

    const suffix = await nextSuffix(db, project.id, row.branch);
    const [name, branch] = [row.name + suffix, row.branch + suffix];
    await refuseNestedBranch(db, project.id, branch, [project.defaultBranch]);
    const fitting = { workflow: state.workflow, project, hub, base: point.head, settings: state.settings, sources };
    await authorizePublishing(context, fitting, branch, point.head);
    const pullNotices = await fitPullRequest(context, fitting, branch);
    // What a person gave their own run, such as a key, is not for another's.
    const isOwn = accounting.catalog.personId(row.startedById) === personId;
    const inherited = openVariables(vault, row.sealedVariables);
    const notices = [
      `Restarted from iteration ${job.iteration?.number} of the run ${row.name} (${row.id}).`,
      ...pullNotices,
    ];
    if (!isOwn && inherited.length + loaded.runFiles.length > 0) {
      notices.push(`The variables and files that ${row.startedByName} gave that run stay behind.`);
    }
    const prds = prdsAsOf(session, state);
    const headTree = await hub.treeOf(point.head);
    await context.ownWorker.wake();
    return storeRun(
      context,
      { project, hub, headTree, name, branch, prds, state, sources, notices, predecessor: null },
      {
        projectId: project.id,
        settings,
        variables: mergeVariables(isOwn ? inherited : [], variables),
        files: isOwn ? loaded.runFiles : [],
      },
    );
  },
});
