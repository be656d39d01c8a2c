import { z } from "zod";
import { noteSchema, storyInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";
import { mentionedFiles } from "./files";

export const answerQuestion = defineOperation({
  permission: "run:control",
  /** `question` is the number of the one that the person saw. Left out: whichever is open. */
  input: storyInputSchema.extend({ text: noteSchema, question: z.number().int().min(0).optional() }),
  run: (context, { run, story, text, question }) =>
    controlRun(context, run, async (session) => {
      const { key, work } = session.story(story);
      const files = await mentionedFiles(session.hub, work?.commit ?? session.state.head, text);
      session.apply({ type: "answer", storyKey: key, question, text, files });
    }),
});
