import type { TokenUsage } from "@/core/agents/events";
import type { CheckResult } from "@/core/checks";
import type { Verdict } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import type { Billing } from "@/core/profiles/route";
import type { IterationOutcome, JobStatus } from "@/core/statuses";
import type { Database } from "../database/client";
import type { Prisma } from "../database/generated/client";

/** The prompt is left out: it is large, and read for one job at a time. */
const jobEvidenceInclude = { iteration: { omit: { prompt: true, finalMessage: true } } } satisfies Prisma.JobInclude;

function toJobEvidence(job: Prisma.JobGetPayload<{ include: typeof jobEvidenceInclude }>) {
  const { iteration } = job;
  return {
    id: job.id,
    runId: job.runId,
    storyKey: job.storyKey,
    kind: job.kind as "iteration" | "checks",
    hook: job.hook,
    status: job.status as JobStatus,
    commit: job.commit,
    checks: (job.checks ?? []) as CheckResult[],
    fault: job.fault,
    createdAt: job.createdAt.getTime(),
    startedAt: job.startedAt?.getTime() ?? null,
    endedAt: job.endedAt?.getTime() ?? null,
    iteration: iteration && {
      number: iteration.number,
      step: iteration.step,
      agent: iteration.agent,
      model: iteration.model,
      snapshot: iteration.snapshot,
      outcome: iteration.outcome as IterationOutcome | null,
      summary: iteration.summary,
      verdicts: iteration.verdicts as Verdict[] | null,
      usage: iteration.usage as TokenUsage | null,
      costUsd: iteration.costUsd,
      isEstimate: iteration.isEstimate,
      isPartial: iteration.isPartial,
      subscriptionUsd: iteration.subscriptionUsd,
      billing: iteration.billing as Billing | null,
      payer: iteration.payer,
      profile: iteration.profile,
    },
  };
}
export type JobEvidence = ReturnType<typeof toJobEvidence>;

export async function listJobEvidence(db: Database, runId: string, storyKey: string | null): Promise<JobEvidence[]> {
  const jobs = await db.job.findMany({
    where: { runId, storyKey },
    include: jobEvidenceInclude,
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });
  return jobs.map(toJobEvidence);
}

export async function findJobEvidence(db: Database, id: string): Promise<JobEvidence> {
  const job = await db.job.findUnique({ where: { id }, include: jobEvidenceInclude });
  if (!job) throw new UserError("not_found", `There is no job ${id}.`);
  return toJobEvidence(job);
}
