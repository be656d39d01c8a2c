import type { BuildEvent } from "@/core/engine/events";
import { checksFor } from "@/core/engine/predicates";
import type { StoryState } from "@/core/engine/state";
import { messageOf } from "@/core/errors";
import { setPasses } from "@/core/prd/write-back";
import { appendProgress } from "@/core/progress";
import { listSome, oneLine } from "@/core/text";
import { buildCommit, type Edits } from "../hub/commit-builder";
import { diffTrees } from "../hub/diff-trees";
import { editOf } from "../hub/encoded-text";
import { rethrowIfDiskIsFull } from "../hub/full-disk";
import { mergeWork } from "../hub/merge";
import { buildMergeCommit } from "../pull-request/merge-commit";
import { closeBead } from "../tracker/beads/close-on-branch";
import { buildStepCommit } from "../workflow/step-commit";
import { commitText, forCommit } from "./commit-text";
import { seedPrds } from "./owned-files";
import { findRefusal } from "./refusal";
import type { Session } from "./session";
import { findLeftMarkers } from "./work";

function trailersOf(session: Session, { key, workedBy }: StoryState): string {
  const { loaded, state } = session;
  const trailers = {
    "Ralph-Run": state.id,
    "Ralph-Story": forCommit(session, key),
    "Ralph-Agent": workedBy ?? "none",
    "Ralph-Started-By": loaded.row.startedByName,
  };
  const lines = Object.entries(trailers).map(([name, value]) => `${name}: ${oneLine(value)}`);
  return lines.join("\n");
}

function commitMessage(session: Session, story: StoryState): string {
  const { reverts, carriesEdits, title } = story.definition;
  if (carriesEdits) return `chore: ${forCommit(session, title.replace(/^E/, "e"))}\n\n${trailersOf(session, story)}`;
  const text = reverts
    ? commitText(session, { ...story, key: reverts.key }, "revert: {{taskId}} - {{taskTitle}}")
    : commitText(session, story, session.state.settings.commitMessage ?? "feat: {{taskId}} - {{taskTitle}}");
  return `${text}\n\n${trailersOf(session, story)}`;
}

/** The story marked in its PRD, and its learnings appended to the progress file. */
async function ownEdits(session: Session, story: StoryState, parent: string, parentTree: string): Promise<Edits> {
  const { hub, state, progressPath } = session;
  const edits = await seedPrds(session, parent, story);
  const { reverts, title, carriesEdits } = story.definition;
  if (carriesEdits) return edits;
  const { prdPath, id } = reverts ? session.story(reverts.key).definition : story.definition;
  if (prdPath !== null) {
    const text = edits.get(prdPath) ?? (await hub.readText(parentTree, prdPath));
    if (text !== null) edits.set(prdPath, setPasses({ path: prdPath, text }, [id], !reverts));
    // A file that has yet to land with its edit gets its marks then.
    else if (!state.unlandedEdits?.paths.includes(prdPath))
      throw new Error(`${prdPath} is missing from the run branch.`);
    if (!reverts) await closeBead(session, story.definition, parentTree, edits);
  }
  const entry = { date: new Date().toISOString().slice(0, 10), storyKey: story.key, title, learnings: story.learnings };
  const progress = (await hub.readText(parentTree, progressPath)) ?? "";
  const appended = appendProgress(progressPath, progress, entry);
  return new Map([...edits, [progressPath, await editOf(hub, parentTree, progressPath, progress, appended)]]);
}

/** Null: the work conflicts with `parent`. */
async function buildStoryCommit(session: Session, story: StoryState, parent: string) {
  const { hub } = session;
  const { work } = story;
  const parentTree = await hub.treeOf(parent);
  const { tree, conflicts, edits: merged } = await mergeWork(hub, parent, work?.digest ? work : null);
  if (conflicts.length > 0) return null;
  const edits = new Map([...merged, ...(await ownEdits(session, story, parent, parentTree))]);
  const [message, author] = [commitMessage(session, story), session.state.settings.commitAuthor];
  return { base: parent, commit: await buildCommit(hub, { tree, edits, parent, message, author }) };
}

async function build(session: Session, story: StoryState, parent: string): Promise<BuildEvent> {
  const { hub, state } = session;
  const storyKey = story.key;
  const built = await (story.definition.merges
    ? buildMergeCommit(session, story, parent, trailersOf(session, story))
    : story.walk
      ? buildStepCommit(session, story, parent, trailersOf(session, story))
      : buildStoryCommit(session, story, parent));
  if (!built) return { type: "clashed", storyKey };
  const { base, commit } = built;
  const marked = await findLeftMarkers(session, story, parent, commit);
  const summary =
    marked.length > 0 ? `Conflict markers are left in ${listSome(marked)}.` : await findRefusal(session, base, commit);
  if (summary) return { type: "refused", storyKey, summary };
  const isFiltered = [...checksFor(state, story).values()].some(({ paths }) => paths?.length);
  const changed = isFiltered ? await diffTrees(hub, await hub.treeOf(parent), await hub.treeOf(commit)) : [];
  return { type: "built", storyKey, commit, changedFiles: changed.map(({ path }) => path) };
}

/** The story's commit in its final form: this very commit is checked, and lands. */
export function buildCandidate(session: Session, story: StoryState, parent: string): Promise<BuildEvent> {
  return build(session, story, parent).catch((error) => {
    rethrowIfDiskIsFull(error);
    return { type: "buildFailed", storyKey: story.key, message: messageOf(error) };
  });
}
