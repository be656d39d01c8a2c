import { isAtRest } from "../statuses";
import { addWork } from "./added-work";
import { Draft } from "./draft";
import type { Effect, RunEvent, World } from "./events";
import { addForgeWork } from "./forge-work";
import { applyJobEvent } from "./jobs";
import { clockWork, enforceTimeLimit } from "./limits";
import { advanceQueue, applyBuild } from "./merge-queue";
import { applyPrdEdit } from "./prd-edits";
import { applyPublished, markForPublishing } from "./publishing";
import { applyRunControl } from "./run-controls";
import { schedule, updateBlocked } from "./schedule";
import type { RunState } from "./state";
import { updateStatus } from "./status";
import { applySteering } from "./steering";
import { applyStepControl, followChosenRoutes } from "./step-controls";
import { applyStoryControl } from "./story-controls";
import { carryEdits } from "./unlanded-edits";

function apply(draft: Draft, event: RunEvent): void {
  const { run, world } = draft;
  switch (event.type) {
    case "tick":
      break;
    case "restarted":
      if (run.workingSince === null) break;
      run.workMs += Math.max(0, event.since - run.workingSince);
      run.workingSince = world.now;
      break;
    case "claimed":
    case "iterationEnded":
    case "checksEnded":
    case "faulted":
      applyJobEvent(draft, event);
      break;
    case "built":
    case "clashed":
    case "refused":
    case "buildFailed":
      applyBuild(draft, event);
      break;
    case "pause":
    case "stop":
    case "abort":
    case "resume":
    case "adjust":
    case "allow":
      applyRunControl(draft, event);
      break;
    case "chooseRoute":
    case "applyChecklists":
      applyStepControl(draft, event);
      break;
    case "steer":
    case "withdrawNote":
      applySteering(draft, event);
      break;
    case "revert":
    case "followUp":
      addWork(draft, event);
      break;
    case "feedback":
    case "incoming":
      addForgeWork(draft, event);
      break;
    case "prdEdited":
      applyPrdEdit(draft, event);
      break;
    case "published":
      applyPublished(draft, event);
      break;
    default:
      applyStoryControl(draft, event);
  }
}

/** The whole of a run's logic: the next state, and what the server must do about it. Throws if a control is refused. */
export function decide(state: RunState, event: RunEvent, world: World): { state: RunState; effects: Effect[] } {
  const draft = new Draft(state, world);
  apply(draft, event);
  // Only a resume, or a control on a story, moves a run that is at rest.
  const passive = event.type === "tick" || event.type === "restarted" || event.type === "adjust";
  if (!passive || !isAtRest(state.status)) {
    advanceQueue(draft);
    if (draft.run.head !== state.head) markForPublishing(draft);
    followChosenRoutes(draft);
    enforceTimeLimit(draft);
    updateBlocked(draft);
    carryEdits(draft);
    schedule(draft);
    // A story may have failed at its cost limit just now.
    if (draft.run.settings.maxStoryCostUsd !== null) updateBlocked(draft);
    clockWork(draft);
    updateStatus(draft, state);
  }
  return { state: draft.run, effects: draft.effects };
}
