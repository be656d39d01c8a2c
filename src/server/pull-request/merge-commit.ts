import type { StoryState } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { parsePrd } from "@/core/prd/parse";
import { setPasses } from "@/core/prd/write-back";
import { addedLines } from "@/core/progress";
import { seedPrds } from "../engine/owned-files";
import type { Session } from "../engine/session";
import { buildCommit, type Edits } from "../hub/commit-builder";
import { mergeCommits, mergeWork } from "../hub/merge";
import { findSeededHead } from "../job/start-point";

/** Their PRD with our marks. Null unless it still has every story of ours, whose landings have to be marked in it. */
function withOurMarks(path: string, ours: string, theirs: string): string | null {
  try {
    const ids = new Set(parsePrd({ path, text: theirs }).stories.map(({ id }) => id));
    const { stories } = parsePrd({ path, text: ours });
    if (!stories.every(({ id }) => ids.has(id))) return null;
    const done = stories.filter(({ passes }) => passes).map(({ id }) => id);
    return setPasses({ path, text: theirs }, done, true);
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

/** A story's work never holds the files that the product writes, so what people did to those is merged here. */
async function mergeOwnedFiles(session: Session, parent: string, theirs: string): Promise<Edits> {
  const { hub, loaded, progressPath } = session;
  const edits: Edits = new Map(await seedPrds(session, parent));
  const seeded = await findSeededHead(session, parent);
  const { tree, conflicts } = await mergeCommits(hub, seeded, theirs);
  const [ourTree, theirTree] = await Promise.all([hub.treeOf(seeded), hub.treeOf(theirs)]);
  for (const path of session.ownedPaths) {
    const isClean = !conflicts.includes(path);
    const [ours, other] = await Promise.all([
      hub.readText(ourTree, path),
      hub.readText(isClean ? tree : theirTree, path),
    ]);
    if (other === ours) continue;
    if (loaded.prds.some((prd) => prd.path === path)) {
      const text = ours !== null && other !== null ? withOurMarks(path, ours, other) : null;
      if (text !== null) edits.set(path, text);
    } else if (isClean) {
      edits.set(path, await hub.entry(tree, path));
    } else if (path === progressPath && ours !== null && other !== null) {
      edits.set(path, `${[ours.trimEnd(), ...addedLines(ours, other)].join("\n").trimEnd()}\n`);
    }
  }
  return edits;
}

/** The candidate of a story that takes in people's commits, which it has as its second parent. Null: they conflict. */
export async function buildMergeCommit(session: Session, story: StoryState, parent: string, trailers: string) {
  const { hub, state, loaded } = session;
  const { merges } = story.definition;
  if (!merges) throw new Error(`${story.key} merges nothing`);
  const { tree, edits: work, conflicts } = await mergeWork(hub, parent, story.work?.digest ? story.work : null);
  if (conflicts.length > 0) return null;
  const common = await hub.mergeBase(parent, merges.commit);
  const merged = common === merges.commit ? undefined : merges.commit;
  const edits = new Map([...work, ...(await mergeOwnedFiles(session, parent, merges.commit))]);
  const { branch } = loaded.row;
  const source = merges.branch === branch ? "people's commits" : merges.branch;
  const message = `${merged ? "Merge" : "Mend the merge of"} ${source} into ${branch}\n\n${trailers}`;
  const commit = await buildCommit(hub, { tree, edits, parent, merged, message, author: state.settings.commitAuthor });
  // With nothing to add, the run moves on to their commit itself, and they have nothing to pull.
  const isTheirs = common === parent && (await hub.treeOf(commit)) === (await hub.treeOf(merges.commit));
  return { base: parent, commit: isTheirs ? merges.commit : commit };
}
