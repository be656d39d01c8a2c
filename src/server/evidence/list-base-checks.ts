import { runInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { listJobEvidence } from "./job-evidence";

/** The jobs that belong to no story: the checks of the base, and hooks, oldest first. */
export const listBaseChecks = defineOperation({
  permission: "read",
  input: runInputSchema,
  run: async ({ db }, { run }) => listJobEvidence(db, (await findRun(db, run)).id, null),
});
