import { createHash } from "node:crypto";
import { UserError } from "@/core/errors";
import { readPatterns } from "@/core/progress";
import { startRunSchema } from "@/protocol/inputs";
import type { RunDetail } from "@/protocol/views";
import { recordAudit } from "../audit/record";
import { SYSTEM } from "../auth/actor";
import type { Transaction } from "../database/client";
import { storyRow, toJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { withBranchLock } from "./branch-lock";
import { readRunDetail } from "./get";
import { newRunRow } from "./new-run";
import { prepareRun } from "./prepare";
import type { ReadPrd } from "./read-prds";
import { findPredecessor } from "./starting-point";

async function storePrds(tx: Transaction, projectId: string, prds: ReadPrd[]) {
  const data = prds.map(({ path, text, prd }) => {
    const digest = createHash("sha256").update(`${path}\0${text}`).digest("hex");
    return { projectId, path, text, digest, name: prd.name, storyCount: prd.stories.length };
  });
  await tx.prd.createMany({ data, skipDuplicates: true });
  return data.map(({ digest }) => ({ projectId_digest: { projectId, digest } }));
}

export const startRun = defineOperation({
  permission: "run:start",
  input: startRunSchema,
  async run(context, input): Promise<RunDetail> {
    const { db, actor, engine } = context;
    const { project, hub, headTree, name, branch, prds, state, sources, notices, predecessor } = await prepareRun(
      context,
      input,
    );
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
          prds: { connect: await storePrds(tx, projectId, prds) },
        },
      });
      await tx.story.createMany({ data: state.stories.map((story) => storyRow(state.id, story)) });
      // What another Ralph tool has learned here is the project's first memory.
      if (patterns && (await tx.learning.findFirst({ where: { projectId }, select: { id: true } })) === null) {
        await tx.learning.createMany({ data: { projectId, text: patterns } });
      }
      const data = { settings: toJson(input.settings), variables: input.variables.map((variable) => variable.name) };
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
    return readRunDetail(db, state.id);
  },
});
