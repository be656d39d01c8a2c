import { z } from "zod";
import type { JobStatus } from "@/core/statuses";
import { runInputSchema } from "@/protocol/inputs";
import type { JobView } from "@/protocol/views";
import { defineOperation } from "../operation";
import { findRun } from "./find";

/** A job's id ends in its number within the run. */
const numberOf = ({ id }: { id: string }) => Number(id.slice(id.lastIndexOf("-") + 1));

export const listJobs = defineOperation({
  permission: "read",
  input: runInputSchema.extend({ story: z.string().optional() }),
  async run({ db }, { run, story }): Promise<JobView[]> {
    const jobs = await db.job.findMany({
      where: { runId: (await findRun(db, run)).id, storyKey: story },
      omit: { runId: true, commit: true, checks: true, fault: true, lease: true, leaseExpiresAt: true },
      include: { iteration: { select: { number: true, step: true, agent: true } } },
    });
    return jobs
      .sort((a, b) => numberOf(a) - numberOf(b))
      .map((job) => ({
        ...job,
        kind: job.kind as JobView["kind"],
        status: job.status as JobStatus,
        createdAt: job.createdAt.getTime(),
        startedAt: job.startedAt?.getTime() ?? null,
        endedAt: job.endedAt?.getTime() ?? null,
      }));
  },
});
