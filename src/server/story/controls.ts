import type { StoryControl } from "@/core/engine/events";
import { noteSchema, storyInputSchema } from "@/protocol/inputs";
import { commitSchema } from "@/protocol/worker";
import { authorize } from "../auth/actor";
import { type Context, defineOperation } from "../operation";
import { controlRun } from "../run/controls";

type Simple = Exclude<StoryControl, { type: "handback" | "answer" | "acceptDraft" }>["type"];

function control(type: Simple) {
  return (context: Context, { run, story, ...rest }: { run: string; story: string; note?: string; commit?: string }) =>
    controlRun(context, run, (session) => session.apply({ type, storyKey: session.story(story).key, ...rest }));
}

const withNote = storyInputSchema.extend({ note: noteSchema.optional() });

export const retryStory = defineOperation({ permission: "run:control", input: withNote, run: control("retry") });
export const skipStory = defineOperation({ permission: "run:control", input: storyInputSchema, run: control("skip") });
export const markStoryDone = defineOperation({
  permission: "run:control",
  input: storyInputSchema,
  run: control("markDone"),
});
export const takeOverStory = defineOperation({
  permission: "run:control",
  input: storyInputSchema,
  run: control("takeover"),
});
export const rejectStory = defineOperation({ permission: "run:control", input: withNote, run: control("reject") });
export const approveStory = defineOperation({
  permission: "run:control",
  input: storyInputSchema.extend({ commit: commitSchema.optional() }),
  run: (context, { run, story, commit }) =>
    controlRun(context, run, (session) => {
      const { key, hold } = session.story(story);
      // Any member gives the approval that a run asks for. Waiving a proof takes more.
      if (hold?.kind !== "approval") authorize(context.actor, "run:approve", session.loaded.row.projectId);
      session.apply({ type: "approve", storyKey: key, commit });
    }),
});
