import { z } from "zod";
import type { StoryState } from "@/core/engine/state";
import { findWalker } from "@/core/engine/walk";
import { UserError } from "@/core/errors";
import { isSettled } from "@/core/statuses";
import { requireStep } from "@/core/workflow/bind";
import { routeName } from "@/core/workflow/describe";
import { decideMove } from "@/core/workflow/guards";
import { findStep, STOP_OK, stepOf } from "@/core/workflow/schema";
import { runInputSchema } from "@/protocol/inputs";
import type { Session } from "../engine/session";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";
import { readGuardedFiles } from "./step-end";

function walker(session: Session): StoryState {
  const story = findWalker(session.state);
  if (!story) throw new UserError("conflict", "A run of a PRD has no steps or checklists to choose.");
  return story;
}

/** The step's fallback route, if the files as they were last handed in allow it. */
async function findNextRoute(session: Session, story: StoryState): Promise<string> {
  const { workflow, head } = session.state;
  const { step, key } = story;
  if (isSettled(story.status))
    throw new UserError("conflict", `${key} is ${story.status}. Name the step to go back to.`);
  const route = stepOf(workflow, step).fallback;
  if (route === step) throw new UserError("conflict", `No step follows "${step}" by itself. Name the one to go to.`);
  const files = await readGuardedFiles(session, story, story.work?.commit ?? head);
  const move = decideMove(workflow, step, { route, note: null }, files);
  if (move.route === route) return route;
  throw new UserError(
    "conflict",
    `It cannot advance to ${routeName(route)}. ${move.note} Name the step to go there anyway.`,
  );
}

/** Without `step` it advances. A step that is named, or "done", is entered whatever its guards say. */
export const setStep = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({ step: z.string().max(200).optional() }),
  run: (context, { run, step }) =>
    controlRun(context, run, async (session) => {
      const { workflow } = session.state;
      const story = walker(session);
      const isEnd = step === STOP_OK || (step === routeName(STOP_OK) && !findStep(workflow, step));
      const route = isEnd
        ? STOP_OK
        : step === undefined
          ? await findNextRoute(session, story)
          : requireStep(workflow, step);
      session.apply({ type: "chooseRoute", storyKey: story.key, route });
    }),
});

export const applyChecklists = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({ names: z.array(z.string().max(200)).min(1).max(50) }),
  run: (context, { run, names }) =>
    controlRun(context, run, (session) =>
      session.apply({ type: "applyChecklists", storyKey: walker(session).key, names }),
    ),
});
