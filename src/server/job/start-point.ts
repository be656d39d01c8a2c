import type { StoryState } from "@/core/engine/state";
import { isReviewStep } from "@/core/workflow/schema";
import { seedPrds } from "../engine/owned-files";
import type { Session } from "../engine/session";
import { buildCommit } from "../hub/commit-builder";

export interface StartPoint {
  commit: string;
  base: string;
  /** If any, `commit` lies on an older base, and the worker starts the merge for the agent to finish. */
  conflicts: string[];
}

/** The run's head with the story's earlier work merged in. A review sees that work exactly as it was claimed. */
export async function findStartPoint(session: Session, story: StoryState): Promise<StartPoint> {
  const { hub, state } = session;
  const { head } = state;
  const work = story.work?.digest ? story.work : null;
  if (work && isReviewStep(state.workflow, story.step)) return { commit: work.commit, base: work.base, conflicts: [] };

  const edits = await seedPrds(session, head);
  const isCurrent = !work || work.base === head;
  if (isCurrent && edits.size === 0) return { commit: work?.commit ?? head, base: head, conflicts: [] };
  const { tree, conflicts } = isCurrent
    ? { tree: await hub.treeOf(work?.commit ?? head), conflicts: [] }
    : await hub.merge(head, work.commit);
  if (work && conflicts.length > 0) return { commit: work.commit, base: head, conflicts };
  const message = work ? `Work on ${story.key}` : "Add the PRD";
  return { commit: await buildCommit(hub, { tree, edits, parent: head, message }), base: head, conflicts: [] };
}
