import { UserError } from "@/core/errors";
import { storyInputSchema } from "@/protocol/inputs";
import { toStoryState } from "../engine/rows";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";

export const listMessages = defineOperation({
  permission: "read",
  input: storyInputSchema,
  async run({ db }, { run, story: key }) {
    const { id: runId } = await findRun(db, run);
    const row = await db.story.findUnique({ where: { runId_key: { runId, key } } });
    if (!row) throw new UserError("not_found", `This run has no story "${key}".`);
    return toStoryState(row).conversation.messages;
  },
});
