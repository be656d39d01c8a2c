import type { StoryState } from "@/core/engine/state";
import { defuse } from "@/core/forge/inert-text";
import { commitText } from "../engine/commit-text";
import type { Session } from "../engine/session";
import { buildCommit } from "../hub/commit-builder";
import { mergeWork } from "../hub/merge";

/**
 * One iteration's commit, on top of any merge of the main branch. A merge that had conflicts is replaced by the resolved
 * one. `base` is what the agent's own change is measured from. Null: the work conflicts with `parent`.
 */
export async function buildStepCommit(session: Session, story: StoryState, parent: string, trailers: string) {
  const { hub } = session;
  const { commitMessage, commitAuthor: author } = session.state.settings;
  const intake = story.walk?.intake?.onto === parent ? story.walk.intake : null;
  const base = intake?.commit ?? parent;
  const work = story.work?.digest ? story.work : null;
  if (intake && !work && intake.conflicts.length === 0) return { base, commit: base };
  const { tree, edits, conflicts } = await mergeWork(hub, base, work);
  if (conflicts.length > 0) return null;
  const [first = base, merged] = intake?.conflicts.length ? (await hub.commit(base)).parents : [base];
  const subject = merged
    ? "Merge the main branch"
    : commitText(session, story, commitMessage ?? "{{step}}: {{taskTitle}}");
  // Indented, so that nothing which an agent said can pass for a trailer. Defused in any run, since a later
  // run, or a person, may push the branch.
  const body = story.outcome && defuse(story.outcome).replace(/^/gm, "    ");
  const message = [subject, body, trailers].filter(Boolean).join("\n\n");
  return { base, commit: await buildCommit(hub, { tree, edits, parent: first, merged, message, author }) };
}
