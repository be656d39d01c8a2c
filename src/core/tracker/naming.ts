import { pluralise } from "../format";
import { slug } from "../run-branch";
import { listSome } from "../text";
import type { TrackerQuery } from "./query";

export const TRACKER_FOLDER = ".ralph/trackers";

/** The name and the place of the PRD that holds a tracker's stories on the run branch. */
export function nameTrackerPrd(query: TrackerQuery): { name: string; path: string } {
  const chosen = query.kind === "beads" ? query.epics : [...query.numbers.map(String), query.milestone ?? ""];
  const words = [...chosen.toSorted(), ...query.labels.toSorted()].filter(Boolean).join(", ");
  const kind = query.kind === "beads" ? "Beads" : query.numbers.length === 1 ? "Issue" : "Issues";
  const name = words ? `${kind} ${words}` : kind;
  return { name, path: `${TRACKER_FOLDER}/${slug(name)}.json` };
}

export function describeAdded(ids: string[]): string {
  return ids.length > 0 ? `Added ${pluralise(ids.length, "story")}: ${listSome(ids)}.` : "There are no new stories.";
}

/** Lets a run without a tracker skip the look-up of its link. */
export function isTrackerPath(path: string | null, kind = ""): boolean {
  return path?.startsWith(`${TRACKER_FOLDER}/${kind}`) === true;
}
