import type { StoryState } from "@/core/engine/state";
import type { Intake } from "@/core/engine/walk";
import { isReviewStep } from "@/core/workflow/schema";
import { seedPrds } from "../engine/owned-files";
import type { Session } from "../engine/session";
import { buildCommit } from "../hub/commit-builder";
import { mergeWork } from "../hub/merge";

export interface StartPoint {
  commit: string;
  base: string;
  /** If any, `commit` lies on an older base, and the worker starts the merge for the agent to finish. */
  conflicts: string[];
  /** For a standing story: the merge of the main branch that `base` is, and the text of its step's prompt file. */
  intake?: Intake | null;
  promptFile?: string;
}

/** The run's head with PRDs that are not committed yet. Every story's commit will hold them, and no agent can mend one. */
export async function findSeededHead(session: Session, head = session.state.head, story?: StoryState): Promise<string> {
  const { hub } = session;
  const edits = await seedPrds(session, head, story);
  if (edits.size === 0) return head;
  return buildCommit(hub, { tree: await hub.treeOf(head), edits, parent: head, message: "Add the PRD" });
}

/** The run's head with the story's earlier work merged in. A review sees that work exactly as it was claimed. */
export async function findStartPoint(
  session: Session,
  story: StoryState,
  head = session.state.head,
): Promise<StartPoint> {
  const { hub, state } = session;
  const work = story.work?.digest ? story.work : null;
  if (!work) return { commit: await findSeededHead(session, head, story), base: head, conflicts: [] };
  if (isReviewStep(state.workflow, story.step)) return { commit: work.commit, base: work.base, conflicts: [] };

  const seeds = await seedPrds(session, head, story);
  if (work.base === head && seeds.size === 0) return { commit: work.commit, base: head, conflicts: [] };
  const { tree, conflicts, edits: merged } = await mergeWork(hub, head, work);
  if (conflicts.length > 0) return { commit: work.commit, base: head, conflicts };
  const edits = new Map([...merged, ...seeds]);
  const message = `Work on ${story.key}`;
  return { commit: await buildCommit(hub, { tree, edits, parent: head, message }), base: head, conflicts: [] };
}
