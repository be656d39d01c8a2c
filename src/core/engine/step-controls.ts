import { UserError } from "../errors";
import { isSettled } from "../statuses";
import { listSome } from "../text";
import { describeRoute } from "../workflow/guards";
import { STOP_OK } from "../workflow/schema";
import { admitClaim } from "./attempts";
import type { Draft } from "./draft";
import type { StepControl } from "./events";
import { freshAllowance, reopen } from "./run-controls";
import type { StoryState } from "./state";
import { allowLanding } from "./story-controls";
import { follow, updateWalk } from "./walk";

function choose(draft: Draft, story: StoryState, route: string): void {
  if (story.hold?.kind === "takeover") throw new UserError("conflict", `${story.detail} Hand it back first.`);
  if (route === STOP_OK && story.status === "done") throw new UserError("conflict", `${story.key} is done already.`);
  if (story.status === "blocked") throw new UserError("conflict", `${story.key} is blocked. ${story.detail}`);
  if (story.status !== "running" && story.status !== "checking") freshAllowance(draft, story, { proof: null });
  updateWalk(draft, story.key, {
    chosen: route,
    stopBefore: route === story.walk?.stopBefore ? null : story.walk?.stopBefore,
  });
  if (route === STOP_OK) allowLanding(draft);
  else reopen(draft);
}

function applyChecklists(draft: Draft, story: StoryState, names: string[]): void {
  const { checklists, id } = draft.run.workflow;
  if (!checklists) throw new UserError("bad_input", `The workflow ${id} has no checklists.`);
  const known = checklists.lists.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UserError("bad_input", `There is no checklist "${unknown}". Choose from: ${listSome(known, 12)}.`);
  }
  const applied = story.walk?.checklists ?? [];
  const added = [...new Set(names)].filter((name) => !applied.includes(name));
  if (added.length === 0) return;
  updateWalk(draft, story.key, { checklists: [...applied, ...added] });
  draft.recordAct("checklist.applied", `Added ${listSome(added)} to ${checklists.file}`, story.key);
  if (isSettled(story.status) || story.walk?.next?.route === STOP_OK) choose(draft, story, checklists.step);
}

export function applyStepControl(draft: Draft, control: StepControl): void {
  const story = draft.story(control.storyKey);
  if (!story.walk) throw new UserError("conflict", "A run of a PRD has no steps to choose from. Control its stories.");
  if (control.type === "applyChecklists") {
    applyChecklists(draft, story, control.names);
    return;
  }
  draft.recordAct("step.chosen", `Set the next step: ${describeRoute(story.step, control.route)}`, story.key);
  choose(draft, story, control.route);
}

/** Follows the routes that people chose, once no iteration is under way. Even they cannot finish past the checks. */
export function followChosenRoutes(draft: Draft): void {
  if (draft.run.workflow.routes) return;
  for (const { key, walk, status, step } of draft.run.stories) {
    if (!walk?.chosen || status !== "pending") continue;
    draft.cancelJobs((job) => job.storyKey === key && job.startedAt === null);
    if (draft.run.jobs.some((job) => job.storyKey === key)) continue;
    const turn = { route: walk.chosen, note: null };
    updateWalk(draft, key, { chosen: null, next: { ...turn, ifRed: { route: step, note: null } } });
    if (turn.route !== STOP_OK) {
      follow(draft, key, turn);
      continue;
    }
    // A merge whose conflicts nobody has resolved is given up.
    if (walk.intake?.conflicts.length) {
      updateWalk(draft, key, { intake: null });
      draft.update(key, { work: null });
    }
    admitClaim(draft, key);
  }
}
