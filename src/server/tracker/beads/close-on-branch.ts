import type { StoryDefinition } from "@/core/engine/state";
import { oneLine } from "@/core/text";
import { BEADS_FILE, changeBeadsFile, parseBeadsFile } from "@/core/tracker/bead-records";
import { isTrackerPath } from "@/core/tracker/naming";
import type { Session } from "../../engine/session";
import type { Edits } from "../../hub/commit-builder";

/** Where the server has no checkout to close a bead in, the commit that lands it does so. */
export async function closeBead(session: Session, story: StoryDefinition, tree: string, edits: Edits): Promise<void> {
  if (!isTrackerPath(story.prdPath, "beads") || session.loaded.row.project.sourceKind === "path") return;
  const text = (await session.hub.readText(tree, BEADS_FILE)) ?? "";
  // A story that a person added can have the id of another bead.
  if (!parseBeadsFile(text).some(({ id, title }) => id === story.id && oneLine(title) === story.title)) return;
  const change = { type: "close", reason: `Landed in the run ${session.state.id}` } as const;
  edits.set(BEADS_FILE, changeBeadsFile(text, story.id, change, new Date()));
}
