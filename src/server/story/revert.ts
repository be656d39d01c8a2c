import { z } from "zod";
import { dependentsOf } from "@/core/engine/added-work";
import { UserError } from "@/core/errors";
import { storyInputSchema } from "@/protocol/inputs";
import { describeWork } from "../engine/work";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";

export const revertStory = defineOperation({
  permission: "run:control",
  input: storyInputSchema.extend({ redo: z.boolean().default(false) }),
  async run(context, input) {
    let dependents: string[] = [];
    const run = await controlRun(context, input.run, async (session) => {
      const story = session.story(input.story);
      const [parent] = story.commit === null ? [] : (await session.hub.commit(story.commit)).parents;
      if (story.commit === null || !parent) {
        throw new UserError("conflict", `${story.key} has no commit in this run that could be taken back.`);
      }
      // The way from its commit back to the one before, which is then merged and checked like any story's work.
      const { work } = await describeWork(session, story, story.commit, parent);
      dependents = dependentsOf(session.state, story.key);
      session.apply({ type: "revert", storyKey: story.key, work, redo: input.redo });
    });
    return { run, dependents };
  },
});
