import { hasIteration } from "@/core/engine/predicates";
import { storyInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { viewStory } from "../run/views";

/** What a person needs to go on with a story by hand. */
export const getStoryWork = defineOperation({
  permission: "read",
  input: storyInputSchema,
  async run({ db, engine, actor }, input) {
    const { result } = await engine.change((await findRun(db, input.run)).id, actor, (session) => {
      const { state } = session;
      const story = session.story(input.story);
      const commit = story.work?.digest ? story.work.commit : state.head;
      return { story: viewStory(story), busy: hasIteration(state, story.key), commit, failure: story.failure };
    });
    return result;
  },
});
