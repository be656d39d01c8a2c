import { applyChanges, type EditedPrd } from "../prd/edit/apply";
import type { Prd, PrdFile } from "../prd/types";
import { listSome } from "../text";

interface History {
  /** A person has deleted these, so they stay out. */
  retired: string[];
  /** Those that came from the tracker. Left out for a file, which has all of its own. */
  tracked?: string[];
}

/** The document with the open stories of `fresh` that it has never had. */
export function addNewStories(
  document: PrdFile & { prd: Prd },
  fresh: Prd,
  { retired, tracked }: History,
): { edited: EditedPrd; added: string[]; notices: string[] } {
  const { path, text, prd } = document;
  if (fresh.name !== prd.name) {
    return { edited: { text, prd }, added: [], notices: [`${path} now holds another PRD, "${fresh.name}".`] };
  }
  const own = new Set(prd.stories.map(({ id }) => id));
  const [gone, known] = [new Set(retired), new Set(tracked ?? own)];
  const unknown = fresh.stories.filter(({ id, passes }) => !passes && !(own.has(id) && known.has(id)) && !gone.has(id));
  const taken = unknown.filter(({ id }) => own.has(id)).map(({ id }) => id);
  const stories = unknown.filter(({ id }) => !own.has(id));
  const added = stories.map(({ id }) => id);
  const present = new Set([...own, ...added]);
  // A file that gives no priorities has no place for one.
  const isRanked = tracked !== undefined || new Set(fresh.stories.map(({ priority }) => priority)).size > 1;
  const changes = stories.map(({ passes: _open, priority, dependsOn, ...story }) => ({
    type: "add" as const,
    story: { ...story, ...(isRanked && { priority }), dependsOn: dependsOn.filter((id) => present.has(id)) },
  }));
  return {
    edited: changes.length > 0 ? applyChanges(document, changes, retired) : { text, prd },
    added,
    notices:
      taken.length > 0 ? [`Left out, since a story that a person added has the same id: ${listSome(taken)}.`] : [],
  };
}
