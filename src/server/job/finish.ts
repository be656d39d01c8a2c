import { randomUUID } from "node:crypto";
import type { JobEvent, Snapshot } from "@/core/engine/events";
import type { ActiveJob } from "@/core/engine/state";
import { messageOf } from "@/core/errors";
import type { JobStatus } from "@/core/statuses";
import { storableDeep } from "@/core/text";
import { keepsChanges } from "@/core/workflow/schema";
import type { JobResult } from "@/protocol/job-result";
import { SYSTEM } from "../auth/actor";
import { toJson } from "../engine/rows";
import type { Session } from "../engine/session";
import { inspectDropped, inspectSnapshot } from "../engine/work";
import { rethrowIfDiskIsFull } from "../hub/full-disk";
import { accountFor, lostSpending, spendingColumns, spendingOf } from "../money/account-for";
import type { Services } from "../services";
import type { Lease } from "../worker/leases";
import { withStepFacts } from "../workflow/step-end";

function toEvent(jobId: string, result: JobResult, snapshot: Snapshot | null): JobEvent {
  switch (result.kind) {
    case "iteration":
      return { ...result, type: "iterationEnded", jobId, snapshot };
    case "checks": {
      const results = result.checks.map(({ name, advisory, outcome, exitCode, tail }) => ({
        name,
        advisory,
        outcome,
        exitCode,
        tail,
      }));
      return { type: "checksEnded", jobId, results };
    }
    case "fault":
      return {
        type: "faulted",
        jobId,
        code: result.code,
        message: result.message,
        snapshot,
        spending: result.spending,
      };
  }
}

async function readSnapshot(
  session: Session,
  job: ActiveJob,
  lease: Lease,
  result: JobResult,
): Promise<Snapshot | null> {
  if (job.storyKey === null || lease.base === null) return null;
  const isKept = keepsChanges(session.state.workflow, job.step);
  if (lease.snapshot === null) {
    if (isKept && result.kind === "iteration" && result.end !== "cancelled")
      throw new Error("The worker sent no snapshot.");
    return null;
  }
  const promised = result.kind !== "iteration" || result.promised;
  const facts = { commit: lease.snapshot, start: lease.commit, base: lease.base, promised };
  return isKept ? inspectSnapshot(session, session.story(job.storyKey), facts) : inspectDropped(session, facts);
}

function record(session: Session, job: ActiveJob, result: JobResult, snapshot: Snapshot | null): void {
  const { writes, state, loaded } = session;
  const isLost = result.kind === "fault" && result.code === "interrupted";
  const status: JobStatus = job.cancelled ? "cancelled" : isLost ? "lost" : "finished";
  const checks = result.kind === "checks" ? toJson(result.checks) : undefined;
  const fault = result.kind === "fault" ? result.message : null;
  writes.job = { id: job.id, status, checks, fault, endedAt: new Date() };
  const said = result.kind === "iteration" && { finalMessage: result.finalMessage, events: result.events };
  if (job.kind === "iteration") writes.iteration = { ...said, ...spendingColumns(job, result) };
  if (snapshot?.learnings) {
    writes.learning = {
      id: randomUUID(),
      createdAt: new Date(),
      projectId: loaded.row.projectId,
      runId: state.id,
      storyKey: job.storyKey,
      text: snapshot.learnings,
      isByMember: state.settings.secretsFor === "nobody",
    };
  }
}

/** Ends a job with its result, once. */
export function finishJob(services: Services, lease: Lease, reported: JobResult): Promise<void> {
  return endJob(services, lease, () => reported);
}

async function endJob(services: Services, lease: Lease, resultOf: (job: ActiveJob) => JobResult): Promise<void> {
  const { engine, leases, logger } = services;
  await engine.change(lease.runId, SYSTEM, async (session) => {
    const job = session.state.jobs.find(({ id }) => id === lease.jobId);
    if (!job) return;
    let result = await accountFor(services, job, storableDeep(resultOf(job)));
    const snapshot = await readSnapshot(session, job, lease, result).catch((error) => {
      rethrowIfDiskIsFull(error);
      logger.error({ err: error, jobId: job.id }, "A snapshot could not be read");
      const message = `Its work could not be read. ${messageOf(error)}`;
      result = { kind: "fault", code: "workspace", message, spending: spendingOf(result) };
      return null;
    });
    const event = toEvent(job.id, result, snapshot);
    session.apply(event.type === "iterationEnded" ? await withStepFacts(session, job, lease.commit, event) : event);
    record(session, job, result, snapshot);
  });
  leases.release(lease);
  // The iteration's row names the snapshot, and each push reads every ref.
  (await services.hubs.open(lease.projectId)).removeRef(`refs/snapshots/${lease.jobId}`);
}

/** The worker no longer has the job. The story goes on from its last snapshot. */
export function loseJob(services: Services, lease: Lease, message: string): Promise<void> {
  return endJob(services, lease, (job) => ({
    kind: "fault",
    code: "interrupted",
    message,
    spending: lostSpending(job, lease.spending),
  }));
}
