import { z } from "zod";
import { UserError } from "@/core/errors";
import { listSome } from "@/core/text";
import { noteSchema, storyInputSchema } from "@/protocol/inputs";
import { commitSchema } from "@/protocol/worker";
import { findRefusal } from "../engine/refusal";
import { describeWork, findMarkers } from "../engine/work";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";

export const handBackStory = defineOperation({
  permission: "run:control",
  input: storyInputSchema.extend({
    commit: commitSchema,
    to: z.enum(["checks", "agent"]),
    note: noteSchema.optional(),
  }),
  run: (context, { run, story: key, commit, to, note }) =>
    controlRun(context, run, async (session) => {
      const { hub, state, loaded } = session;
      const story = session.story(key);
      const base = (await hub.findCommit(commit)) && (await hub.mergeBase(commit, state.head));
      if (!base)
        throw new UserError(
          "bad_input",
          `The commit ${commit.slice(0, 7)} shares no history with ${loaded.row.branch}.`,
        );
      const { work, change } = await describeWork(session, story, base, commit);
      const markers = to === "checks" ? await findMarkers(change, story.conflicted) : [];
      if (markers.length > 0) throw new UserError("bad_input", `Conflict markers are left in ${listSome(markers)}.`);
      const refusal = to === "checks" ? await findRefusal(session, base, work.commit) : null;
      if (refusal) throw new UserError("bad_input", refusal);
      session.apply({ type: "handback", storyKey: story.key, work, to, note });
    }),
});
