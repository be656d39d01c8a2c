import type { StoryDefinition, StoryProgress } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { criteriaOf } from "@/core/proof/verdicts";
import { storyInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { listJobEvidence } from "./job-evidence";

/** What a story asks for, and every job that worked on it, oldest first. */
export const getStoryEvidence = defineOperation({
  permission: "read",
  input: storyInputSchema,
  async run({ db }, { run, story: key }) {
    const { id: runId } = await findRun(db, run);
    const [story, jobs] = await Promise.all([
      db.story.findUnique({ where: { runId_key: { runId, key } }, select: { definition: true, engine: true } }),
      listJobEvidence(db, runId, key),
    ]);
    if (!story) throw new UserError("not_found", `This run has no story ${key}.`);
    const definition = story.definition as unknown as StoryDefinition;
    const { notes } = story.engine as unknown as StoryProgress;
    return { definition, criteria: criteriaOf(definition), notes, jobs };
  },
});
