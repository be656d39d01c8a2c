import { z } from "zod";
import { readChanges } from "./changes";
import { summarise } from "./describe-run";
import { defineTool, ofRun, story } from "./tool";

export const storyTools = {
  ralph_control_story: defineTool({
    description:
      "Retry or skip a story, or approve or reject a change that waits for a person. Approve only on their word.",
    input: ofRun.extend({
      story,
      action: z.enum(["retry", "skip", "approve", "reject"]),
      note: z.string().optional().describe("For the agent, with retry or reject"),
    }),
    async run({ api }, { action, note, ...input }) {
      if (action === "retry" || action === "reject")
        return summarise(await api.story[action].mutate({ ...input, note }));
      return summarise(await api.story[action].mutate(input));
    },
  }),
  ralph_read_changes: defineTool({
    description: "Read as a diff what a run has landed, or a story's commit, or its work that has not landed.",
    input: ofRun.extend({ story: story.optional(), path: z.string().optional().describe("Only this file") }),
    isReadOnly: true,
    run: ({ api }, input) => readChanges(api, input),
  }),
  ralph_answer_question: defineTool({
    description: "Answer the question that a story's agent has asked, which lets the story go on.",
    input: ofRun.extend({ story, text: z.string() }),
    run: async ({ api }, input) => summarise(await api.conversation.answer.mutate(input)),
  }),
};
