import { UserError } from "@/core/errors";
import { readPatterns } from "@/core/progress";
import { type StartRunInput, startRunSchema } from "@/protocol/inputs";
import type { RunDetail } from "@/protocol/views";
import { recordAudit } from "../audit/record";
import { may, SYSTEM } from "../auth/actor";
import type { Transaction } from "../database/client";
import { storyRow, toJson } from "../engine/rows";
import { type Context, defineOperation } from "../operation";
import { attachPrds } from "../prd/attach";
import { createPullRequestRow } from "../pull-request/fit";
import { withBranchLock } from "./branch-lock";
import { readRunDetail } from "./get";
import { newRunRow } from "./new-run";
import { type Internal, prepareRun } from "./prepare";
import { findPredecessor } from "./starting-point";

type Prepared = Omit<Awaited<ReturnType<typeof prepareRun>>, "continuesBranch"> & {
  /** The commit that a checkout has, where the server has put one of its own on top. */
  baseCommit?: string;
};
type Start = Pick<StartRunInput, "projectId" | "settings" | "variables" | "files" | "fromEnvironment">;

/** Stores a run that has been prepared, and sets it going. */
export async function storeRun(context: Context, prepared: Prepared, input: Start): Promise<RunDetail> {
  const { db, actor, engine } = context;
  const { project, hub, headTree, name, branch, prds, state, sources, notices, predecessor } = prepared;
  const projectId = project.id;
  const patterns = readPatterns((await hub.readText(headTree, state.settings.progressPath ?? "")) ?? "");
  if (predecessor?.mustStop) await engine.apply(predecessor.id, actor, { type: "stop" });

  async function create(tx: Transaction): Promise<void> {
    const latest = await findPredecessor(tx, projectId, branch);
    if (latest?.id !== predecessor?.id || latest?.head !== predecessor?.head || latest?.mustStop) {
      throw new UserError("conflict", `Another run has just used ${branch}. Start again.`);
    }
    await tx.run.create({
      select: { id: true },
      data: {
        ...newRunRow(context, { state, sources, name, branch, notices }, input),
        baseCommit: prepared.baseCommit ?? state.head,
      },
    });
    await attachPrds(tx, actor, { id: state.id, name, projectId }, prds);
    // Prisma would compile a statement for each number of rows, which takes longer than storing them.
    const stories = JSON.stringify(state.stories.map((story) => storyRow(state.id, story)));
    await tx.$executeRaw`INSERT INTO "Story" SELECT * FROM jsonb_populate_recordset(NULL::"Story", ${stories}::jsonb)`;
    if (state.settings.pullRequest) await createPullRequestRow(tx, project, state.id, state.settings.baseBranch);
    // What another Ralph tool has learned here is the project's first memory.
    if (patterns && (await tx.learning.findFirst({ where: { projectId }, select: { id: true } })) === null) {
      await tx.learning.createMany({
        data: { projectId, text: patterns, isByMember: !may(actor, "project:configure", projectId) },
      });
    }
    const data = {
      workflow: state.workflow.id,
      settings: toJson(input.settings),
      variables: input.variables.map((variable) => variable.name),
    };
    await recordAudit(tx, actor, {
      action: "run.started",
      summary: `Started ${name} on ${branch}`,
      projectId,
      runId: state.id,
      data,
    });
  }
  await withBranchLock(projectId, branch, () => db.$transaction(create));
  await engine.apply(state.id, SYSTEM, { type: "tick" });
  if (state.settings.pullRequest) context.bus.emit("pullRequestDue", projectId, state.id);
  return readRunDetail(db, state.id);
}

async function launchRun(context: Context, input: StartRunInput, internal: Internal = {}): Promise<RunDetail> {
  return storeRun(context, await prepareRun(context, input, internal), input);
}

export const startRun = defineOperation({
  permission: "run:start",
  input: startRunSchema,
  run: (context, input) => launchRun(context, input, { isPaused: input.paused }),
});
