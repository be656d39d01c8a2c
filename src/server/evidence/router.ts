import { query, router } from "../trpc/procedures";
import { getJobEvidence } from "./get-job";
import { getPrompt } from "./get-prompt";
import { getStoryEvidence } from "./get-story";
import { listBaseChecks } from "./list-base-checks";

export const evidenceRouter = router({
  story: query(getStoryEvidence),
  base: query(listBaseChecks),
  job: query(getJobEvidence),
  prompt: query(getPrompt),
});
