import { rm } from "node:fs/promises";
import type { CheckResult } from "@/core/checks";
import { pluralise } from "@/core/format";
import type { RunStatus } from "@/core/statuses";
import { HOUR_MS, isoDay } from "@/core/time";
import { recordAudit } from "../audit/record";
import { SYSTEM } from "../auth/actor";
import { inTurnWithBackups } from "../backup/turns";
import type { Transaction } from "../database/client";
import type { Job } from "../database/generated/client";
import { fromJson, toJson } from "../engine/rows";
import { evidenceFolder } from "../job/evidence-path";
import type { Platform } from "../services";
import { readRetention } from "./policy";

const DELIVERY_LOG_DAYS = 90;
/** The keys of other kinds are what keeps an old update from being made again. */
const FORGOTTEN_DELIVERIES = ["notification", "trigger"];
const DUE_JOB = { prunedAt: null, endedAt: { not: null } };

/** One line takes the output's place, so that every page and command which shows a log says where it went. */
async function replaceOutput(tx: Transaction, job: Pick<Job, "id" | "checks">, days: number): Promise<void> {
  const [jobId, at] = [job.id, new Date()];
  const notice = `This output was deleted on ${isoDay(at)}: the server keeps it for ${pluralise(days, "day")}.\n`;
  await tx.logChunk.deleteMany({ where: { jobId } });
  await tx.logChunk.createMany({
    data: { jobId, at, firstLine: 0, lineCount: 1, stream: "note", bytes: new TextEncoder().encode(notice) },
  });
  const outcomes = fromJson<CheckResult[] | null>(job.checks)?.map((check) => ({
    ...check,
    ...{ firstLine: 0, lineCount: 1, tail: "", files: [] },
  }));
  await tx.job.updateMany({ where: { id: jobId }, data: { prunedAt: at, checks: outcomes && toJson(outcomes) } });
}

async function pruneRuns({ db, config }: Platform, statuses: RunStatus[], days: number): Promise<void> {
  const due = { status: { in: statuses }, endedAt: { lt: new Date(Date.now() - days * 24 * HOUR_MS) } };
  const runs = await db.run.findMany({
    where: { ...due, jobs: { some: DUE_JOB } },
    select: { id: true, projectId: true },
  });
  for (const { id: runId, projectId } of runs) {
    // Asked again, as the run may have been resumed since.
    const where = { ...DUE_JOB, runId, run: due };
    await inTurnWithBackups(async () => {
      const jobs = await db.job.findMany({ where, select: { id: true, checks: true } });
      if (jobs.length === 0) return;
      for (const { id } of jobs) await rm(evidenceFolder(config, id), { recursive: true, force: true });
      await db.$transaction(
        async (tx) => {
          for (const job of jobs) await replaceOutput(tx, job, days);
          const summary = `Deleted the output of ${pluralise(jobs.length, "job")}, after ${pluralise(days, "day")}`;
          await recordAudit(tx, SYSTEM, { action: "run.output_pruned", summary, projectId, runId });
        },
        { timeout: HOUR_MS },
      );
    });
  }
}

/** Deletes logs and kept files. Outcomes, prompts, costs, commits and the audit history stay. */
export function pruneOutput(platform: Platform): void {
  async function prune() {
    const createdAt = { lt: new Date(Date.now() - DELIVERY_LOG_DAYS * 24 * HOUR_MS) };
    await platform.db.delivery.deleteMany({ where: { kind: { in: FORGOTTEN_DELIVERIES }, createdAt } });
    const { completedDays, unfinishedDays } = await readRetention(platform.db);
    if (completedDays) await pruneRuns(platform, ["completed"], completedDays);
    if (unfinishedDays) await pruneRuns(platform, ["failed", "stopped"], unfinishedDays);
  }
  prune().catch((err) => platform.logger.warn({ err }, "Old output could not be deleted; it will be tried again"));
}

/** Now and every hour. Returns the function that ends it. */
export function keepPruning(platform: Platform): () => void {
  pruneOutput(platform);
  const timer = setInterval(pruneOutput, HOUR_MS, platform);
  return () => clearInterval(timer);
}
