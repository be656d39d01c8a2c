import { z } from "zod";
import { hasPassed } from "@/core/checks";
import { findMissingTools } from "@/core/project/missing-tools";
import { listJobEvidence } from "../evidence/job-evidence";
import { defineOperation } from "../operation";
import { runSummaryInclude, runSummaryOmit, toRunSummary } from "../run/views";

/** The named test, else the project's latest. Null if there has been none. */
export const getTest = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string(), run: z.string().optional() }),
  async run({ db }, { projectId, run: id }) {
    const row = await db.run.findFirst({
      where: { projectId, id, isHidden: true, stories: { none: {} } },
      orderBy: { createdAt: "desc" },
      include: runSummaryInclude,
      omit: runSummaryOmit,
    });
    if (!row) return null;
    const job = (await listJobEvidence(db, row.id, null)).at(-1) ?? null;
    const failures = (job?.checks ?? []).filter((check) => !hasPassed(check));
    const missingTools = findMissingTools(failures.map(({ tail }) => tail).join("\n"));
    return { run: toRunSummary(row), notices: row.notices, job, missingTools };
  },
});
