import type { StoryState } from "@/core/engine/state";
import { withChecklists } from "@/core/workflow/boxes";
import { placeholdersOf } from "@/core/workflow/placeholders";
import { keepsChanges, stepOf, type Workflow } from "@/core/workflow/schema";
import type { LoopSpec } from "@/protocol/job";
import type { Database } from "../database/client";
import type { Session } from "../engine/session";
import { buildCommit } from "../hub/commit-builder";
import { editOf } from "../hub/encoded-text";
import { findStartPoint, type StartPoint } from "../job/start-point";
import { findProject } from "../project/find";
import { type MainTip, takeInMain } from "./main-branch";
import { readPromptFile } from "./prompt-files";

/** The checklists that people applied, added to the file in the commit that the iteration starts from. */
async function addChecklists({ hub, state }: Session, story: StoryState, point: StartPoint): Promise<StartPoint> {
  const { workflow } = state;
  const names = story.walk?.checklists ?? [];
  const mayEdit = point.conflicts.length === 0 && keepsChanges(workflow, story.step);
  if (!workflow.checklists || names.length === 0 || !mayEdit) return point;
  const tree = await hub.treeOf(point.commit);
  const before = await hub.readText(tree, workflow.checklists.file);
  const after = before === null ? null : withChecklists(before, workflow, names);
  if (before === null || after === null || after === before) return point;
  const edits = new Map([[workflow.checklists.file, await editOf(hub, tree, workflow.checklists.file, before, after)]]);
  return { ...point, commit: await buildCommit(hub, { tree, edits, parent: point.base, message: "Add checklists" }) };
}

/** Where a standing story's next iteration starts, and what is read afresh for it. */
export async function findStepStart(
  db: Database,
  session: Session,
  story: StoryState,
  main: MainTip,
): Promise<StartPoint> {
  const { hub, state, loaded } = session;
  const { mainBranch } = state.workflow;
  const { promptFile: path } = stepOf(state.workflow, story.step);
  if (!mainBranch && !path) return addChecklists(session, story, await findStartPoint(session, story));
  const project = await findProject(db, loaded.row.projectId);
  const intake = await takeInMain(session, story, main);
  const point = await addChecklists(session, story, await findStartPoint(session, story, intake?.commit));
  // An agent's edit of its own prompt counts for nothing until the main branch has it.
  const commits = [main.commit, loaded.row.baseCommit].filter((commit) => commit !== null);
  return { ...point, intake, promptFile: path ? await readPromptFile(project, hub, path, commits) : undefined };
}

export function describeLoop(workflow: Workflow, story: StoryState): LoopSpec {
  return {
    steps: Object.keys(workflow.steps),
    request: story.definition.description,
    namesTree: placeholdersOf(stepOf(workflow, story.step).prompt).some(({ type }) => type === "projectDir"),
  };
}
