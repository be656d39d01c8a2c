import type { RestartPoint } from "@/core/engine/restart";
import type { Intake } from "@/core/engine/walk";
import { UserError } from "@/core/errors";
import { undoDefuse } from "@/core/forge/inert-text";
import { isReviewStep } from "@/core/workflow/schema";
import type { Iteration, Job } from "../database/generated/client";
import type { Session } from "../engine/session";
import { describeWork, findMarkers } from "../engine/work";
import { mergeCommits } from "../hub/merge";

/** The run's head under an iteration's base, which may be a merge of the main branch that never landed. */
async function findHead(
  { hub, state, loaded }: Session,
  base: string,
): Promise<{ head: string; intake: Intake | null }> {
  const landedUnder = async (commit: string) => (await hub.mergeBase(commit, state.head)) ?? loaded.row.baseCommit;
  const common = await landedUnder(base);
  if (common === base) return { head: base, intake: null };
  const { tree, parents } = await hub.commit(base);
  const [ours, main] = parents;
  const merge = ours && main ? await mergeCommits(hub, ours, main) : null;
  const conflicts = merge?.tree === tree ? merge.conflicts : [];
  // The merge that resolved it has the same parents, so both are common ancestors.
  const head = ours && conflicts.length > 0 ? await landedUnder(ours) : common;
  return { head, intake: { commit: base, onto: head, conflicts } };
}

/** Each story's commit up to `head`, in the order of their last landings. */
async function findLanded({ hub, loaded }: Session, head: string): Promise<Map<string, string>> {
  const format = "--format=%H %(trailers:key=Ralph-Story,valueonly,separator=%x2C)";
  const log = await hub.git(["log", "--first-parent", format, `${loaded.row.baseCommit}..${head}`]);
  const landed = new Map<string, string>();
  for (const line of undoDefuse(log).split("\n").filter(Boolean).reverse()) {
    landed.delete(line.slice(41));
    landed.set(line.slice(41), line.slice(0, 40));
  }
  return landed;
}

export async function findPoint(session: Session, job: Job & { iteration: Iteration | null }): Promise<RestartPoint> {
  const { hub, state, loaded } = session;
  if (loaded.row.isHidden) throw new UserError("bad_input", "A chat or a project's test cannot be restarted.");
  const { iteration, storyKey, commit, startedAt } = job;
  if (!iteration || !storyKey || !commit || !startedAt || isReviewStep(state.workflow, iteration.step)) {
    throw new UserError(
      "bad_input",
      "A run restarts from an iteration that has started, not from a review or a check.",
    );
  }
  const { head, intake } = await findHead(session, iteration.base);
  const landed = await findLanded(session, head);
  const point = { at: startedAt.getTime(), head, intake, landed, storyKey, step: iteration.step };
  if (commit === iteration.base) return { ...point, work: null, conflicted: [] };
  const story = session.story(storyKey);
  const base = (await hub.mergeBase(commit, iteration.base)) ?? iteration.base;
  const { work, change } = await describeWork(session, story, base, commit);
  return { ...point, work, conflicted: await findMarkers(change, story.conflicted) };
}
