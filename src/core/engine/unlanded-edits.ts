import { isSettled } from "../statuses";
import { listSome, oneLine } from "../text";
import { addStory } from "./added-work";
import type { Draft } from "./draft";
import type { StoryState } from "./state";
import { allowLanding, withdrawStory } from "./story-controls";

/** Notes whether the PRD at `path` now differs from the run's head. The next candidate holds all that do. */
export function noteEdit(draft: Draft, path: string, differs: boolean): void {
  const { run, world } = draft;
  const others = run.unlandedEdits?.paths.filter((own) => own !== path) ?? [];
  const paths = differs ? [...others, path] : others;
  run.unlandedEdits = paths.length > 0 ? { paths, hasStory: false } : null;
  for (const { key, status, definition } of run.stories) {
    if (!definition.carriesEdits || isSettled(status)) continue;
    withdrawStory(draft, key);
    draft.update(key, { status: "skipped", detail: "A later edit takes its place.", endedAt: world.now });
  }
}

const mayLand = ({ status }: StoryState) => !isSettled(status) && status !== "failed" && status !== "blocked";

/** Gives edits that would go along with the next story one of their own. False if there are none. */
export function separateEdits(draft: Draft): boolean {
  const { run } = draft;
  if (!run.unlandedEdits || run.unlandedEdits.hasStory) return false;
  const files = oneLine(listSome(run.unlandedEdits.paths));
  const description = `A person has edited ${files}. Leave that edit as it is, and make the checks pass with it.`;
  addStory(draft, "EDIT", { title: `Edit ${files}`, description, carriesEdits: true }, { status: "checking" });
  run.unlandedEdits = { ...run.unlandedEdits, hasStory: true };
  return true;
}

/** With no story left to take them along, edits go through the checks by themselves. */
export function carryEdits(draft: Draft): void {
  if (draft.run.unlandedEdits && !draft.run.stories.some(mayLand) && separateEdits(draft)) allowLanding(draft);
}
