import type { WritingTask } from "@/core/conversation/types";
import { UserError } from "@/core/errors";
import type { Settings } from "@/core/settings";
import { runInputSchema } from "@/protocol/inputs";
import type { Database } from "../database/client";
import { fromJson, toStoryState } from "../engine/rows";
import { defineOperation } from "../operation";
import { GRAPH_PARALLEL } from "../run/effective-settings";
import { findRun } from "../run/find";
import { CHAT_STORY, chatOf } from "./find-chat";
import { propose } from "./propose";
import { estimateSaving } from "./saving";

async function review(db: Database, run: Awaited<ReturnType<typeof findRun>>, task: WritingTask, draft: string) {
  try {
    const { proposal, document } = await propose(db, task, draft);
    const parallel = fromJson<Settings>(run.settings).parallel ?? GRAPH_PARALLEL;
    const saving =
      document && proposal.kind === "parallel"
        ? await estimateSaving(db, run.projectId, parallel, { before: document.prd.stories, after: proposal.stories })
        : null;
    return { proposal, saving, prdVersion: document?.row.version ?? null, problem: null };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { proposal: null, saving: null, prdVersion: null, problem: error.message };
  }
}

/** A chat's draft, with what accepting it would do or why it cannot be accepted. */
export const getDraft = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run({ db }, input) {
    const run = await findRun(db, input.run);
    const rows = await db.story.findMany({ where: { runId: run.id, key: CHAT_STORY } });
    const { story, task } = chatOf(rows.map(toStoryState));
    const { draft, messages, acceptedAs = null } = story.conversation;
    // A change that has been made cannot be proposed again.
    const isOpen = draft !== null && (acceptedAs === null || task.kind === "prd");
    const reviewed = isOpen ? await review(db, run, task, draft) : null;
    return { task, draft, messageCount: messages.length, acceptedAs, review: reviewed };
  },
});
