import { runInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";
import { chatOf } from "./find-chat";

/** Takes a chat off the list, also one that a failure or a limit has ended. Its messages are kept. */
export const discardChat = defineOperation({
  permission: "prd:edit",
  input: runInputSchema,
  run: (context, { run }) =>
    controlRun(context, run, (session) =>
      session.apply({ type: "skip", storyKey: chatOf(session.state.stories).story.key }),
    ),
});
