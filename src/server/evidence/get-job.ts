import { z } from "zod";
import { defineOperation } from "../operation";
import { findJobEvidence } from "./job-evidence";

export const jobInputSchema = z.object({ jobId: z.string().regex(/^[\w.-]{1,200}$/, "Use a job's id") });

export const getJobEvidence = defineOperation({
  permission: "read",
  input: jobInputSchema,
  run: ({ db }, { jobId }) => findJobEvidence(db, jobId),
});
