import { runInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { listJobEvidence } from "./job-evidence";

/** The rounds of checks on the commit that a run started from, oldest first. */
export const listBaseChecks = defineOperation({
  permission: "read",
  input: runInputSchema,
  run: async ({ db }, { run }) => listJobEvidence(db, (await findRun(db, run)).id, null),
});
