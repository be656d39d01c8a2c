import { UserError } from "@/core/errors";
import type { FoundTask } from "@/core/move-in/takeover";
import { proposeBranch } from "@/core/run-branch";
import { cleanText } from "@/core/text";
import { startRunSchema } from "@/protocol/inputs";
import type { Project } from "../database/generated/client";
import { buildCommit, type Edits } from "../hub/commit-builder";
import { type Context, parseInput } from "../operation";
import { findBase } from "../run/base";
import { prepareRun } from "../run/prepare";
import { storeRun } from "../run/start";

/** A Ralphy task becomes a paused run of `phases`, on a branch that has its documents as they were sent. */
export async function takeTask(context: Context, project: Project, sentBase: string | undefined, task: FoundTask) {
  const { name, phase, request, documents, settings } = task;
  const projectId = project.id;
  if (await context.db.run.findFirst({ where: { projectId, name }, select: { id: true } })) {
    throw new UserError("conflict", `The project has a run called ${name} already.`);
  }
  const hub = await context.hubs.open(projectId);
  const { commit: parent } = await findBase(context, hub, project, { base: sentBase, branches: {} });
  const tree = await hub.treeOf(parent);
  // A folder that is not committed may be ignored by git, and then no new document in it would be kept.
  const folder = (await hub.entry(tree, task.folder)) ? task.folder : `ralph-tasks/${name}`;
  const edits: Edits = new Map();
  for (const [file, text] of Object.entries(documents)) {
    const committed = await hub.readText(tree, `${folder}/${file}`);
    if (committed === null || cleanText(committed) !== text) edits.set(`${folder}/${file}`, text);
  }
  const { branch } = proposeBranch({ name, prd: { name, branchName: null }, defaultBranch: project.defaultBranch });
  const message = `Take over the documents of the task ${name}`;
  const own =
    edits.size > 0
      ? { base: parent, branches: { [branch]: await buildCommit(hub, { tree, edits, parent, message }) } }
      : {};
  const input = parseInput(startRunSchema, {
    ...{ projectId, name, base: sentBase, ...own },
    workflow: { name: "phases", request, step: phase, options: { "task-dir": folder } },
    settings: { ...settings, steeringPath: `${folder}/STEERING.md`, stopPath: `${folder}/STOP` },
  });
  await storeRun(context, { ...(await prepareRun(context, input, { isPaused: true })), baseCommit: parent }, input);
}
