import { UserError } from "@/core/errors";
import { runInputSchema } from "@/protocol/inputs";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { findPullRequestView } from "./row";

/** Null for a run that has none. */
export const getPullRequest = defineOperation({
  permission: "read",
  input: runInputSchema,
  run: async ({ db }, { run }) => findPullRequestView(db, (await findRun(db, run)).id),
});

/** Has the forge asked now, also about a pull request that was closed and may have been reopened. */
export const refreshPullRequest = defineOperation({
  permission: "run:control",
  input: runInputSchema,
  async run({ db, bus, actor, ownWorker }, { run }) {
    const { id: runId, projectId, name } = await findRun(db, run);
    if (!(await findPullRequestView(db, runId))) throw new UserError("conflict", `${name} has no pull request.`);
    await db.$transaction(async (tx) => {
      await tx.pullRequest.updateMany({
        where: { runId, state: { in: ["closed", "superseded"] } },
        data: { state: "pending" },
      });
      const summary = "Asked for the pull request to be brought up to date";
      await recordAudit(tx, actor, { action: "pull_request.refreshed", summary, projectId, runId });
    });
    await ownWorker.wake();
    bus.emit("pullRequestDue", projectId, runId);
  },
});
