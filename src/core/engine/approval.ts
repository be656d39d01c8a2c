import { findStep } from "../workflow/schema";
import type { RunState, StoryState } from "./state";
import { needsChecks } from "./walk";

const PLANNING_STEPS = ["plan", "planning", "decompose"];

/** Why a person has to see the story's work before it goes on; null if nobody has to. */
export function whyApproval({ settings: { approval }, workflow }: RunState, story: StoryState): string | null {
  const { step, walk } = story;
  const isGuarded = findStep(workflow, step)?.approval || (approval === "planning" && PLANNING_STEPS.includes(step));
  const stays = walk?.next?.route === step && (walk.next.ifRed?.route ?? step) === step;
  if (isGuarded && !stays) return `The result of the step "${step}" waits for approval.`;
  const isAsked = approval === "iteration" || (approval === "landing" && needsChecks(story));
  return isAsked ? "Its work waits for approval before it is checked and lands." : null;
}
