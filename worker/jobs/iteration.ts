import { messageOf } from "@/core/errors";
import { describeHookFailure } from "@/core/hooks/failure";
import type { IterationJob } from "@/protocol/job";
import type { JobResult } from "@/protocol/job-result";
import type { Launch } from "../agents/launch";
import { runAgent } from "../agents/run-agent";
import { Fault } from "../fault";
import { writeRecord } from "../files";
import { indexStamp } from "../workspace/agent-repository";
import { WORK_RECORD } from "../workspace/project";
import { restoreSubmoduleEdits } from "../workspace/submodule-edits";
import type { JobContext } from "./context";
import { readEvents, withEmit } from "./emit";
import { handIn, type IterationRecord, uploadSnapshot } from "./hand-in";
import { runHook } from "./hooks";
import { prepare } from "./prepare";

export async function runIteration(
  context: JobContext<IterationJob>,
  launch: Launch,
  snapshotIntervalMs: number,
): Promise<JobResult> {
  const { job, workspace, server, log, stop } = context;
  const setupFailure = await prepare(context);
  if (setupFailure) {
    const how = setupFailure.exitCode === null ? "ran out of time" : `failed with exit code ${setupFailure.exitCode}`;
    if (job.setupMustPass) throw new Fault("setup", `The set-up command ${how}.\n${setupFailure.tail}`);
    log.note(`The set-up command ${how}. The agent starts all the same, since its own work may be the cause.`);
  }

  if (job.submodules.length > 0) await restoreSubmoduleEdits(workspace);
  const hookFailure = job.hook && describeHookFailure(job.hook.name, await runHook(context, job.hook));
  if (hookFailure) throw new Fault("hook", hookFailure);

  const { lease, commit, base, branch, mergeInProgress, ownedPaths } = job;
  const secretPaths = job.files.map(({ path }) => path);
  const work: IterationRecord = {
    lease,
    commit,
    base,
    branch,
    mergeInProgress,
    ownedPaths,
    secretPaths,
    submodules: job.submodules,
    placed: [...(workspace.output?.entry.roots ?? []), ...secretPaths],
    indexStamp: indexStamp(workspace),
    maxSnapshotMb: job.confinement.maxSnapshotMb,
  };
  writeRecord(workspace.path(WORK_RECORD), work);

  let interim: Promise<unknown> | null = null;
  const timer = setInterval(() => {
    interim ??= uploadSnapshot(server, workspace, work, "running")
      .catch((error) => log.note(`A snapshot failed, and the next one will make up for it: ${messageOf(error)}`))
      .finally(() => {
        interim = null;
      });
  }, snapshotIntervalMs);

  const [agent] = await Promise.allSettled([runAgent({ ...context, job: withEmit(workspace, job) }, launch)]);
  clearInterval(timer);
  await interim;
  const events = job.loop && readEvents(workspace, (text) => log.redact(text));
  const { warnings, limit } = await handIn(server, workspace, work);
  if (limit) log.note(limit);
  if (warnings) log.note(`Git left some files out of the snapshot:\n${warnings}`);
  if (agent.status === "rejected") throw agent.reason;
  // Only a person's stop is a result. A worker that shuts down reports a fault, so the story is tried again.
  if (agent.value.end === "cancelled" && stop.reason !== "cancelled") stop.throwIfAborted();
  return { ...agent.value, events, limit: agent.value.limit ?? (limit && log.redact(limit)) };
}
