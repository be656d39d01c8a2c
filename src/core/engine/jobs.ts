import { hasPassed, SETUP_CHECK_NAME } from "../checks";
import { listSome } from "../text";
import type { Draft } from "./draft";
import type { JobEvent } from "./events";
import { clearFaults, handleFault, workerFault } from "./faults";
import { endHook, failByHook, hookOf, isClosingHook } from "./hooks";
import { endIteration, interruptIteration, isIteration, startIteration } from "./iterations";
import { checksFor } from "./predicates";
import { bookIteration } from "./spending";
import type { ActiveJob, Candidate } from "./state";

type Results = NonNullable<Candidate["results"]>;

function judgeBase(draft: Draft, results: Results): void {
  const { run } = draft;
  const failed = results.filter((result) => !hasPassed(result) && !result.advisory).map(({ name }) => name);
  const required = [...checksFor(run, null)].filter(([, check]) => !check.advisory).map(([name]) => name);
  run.baseChecked = true;
  run.redChecks = failed.includes(SETUP_CHECK_NAME) ? [SETUP_CHECK_NAME, ...required] : failed;
  if (failed.length === 0) {
    draft.record("base.checked", "The checks pass on the base");
    return;
  }
  draft.record("base.checked", `Failing on the base: ${listSome(failed)}`);
  if (run.settings.redBase === "repair") return;
  const text =
    `The checks fail on the base, before any work: ${listSome(failed)}. ` +
    "Fix them and start again, or go on with --red-base repair if the stories will make them pass.";
  run.ending ??= { status: "needs_attention", code: "red_base", text };
}

function endChecks(draft: Draft, job: ActiveJob, results: Results): void {
  const hook = hookOf(job);
  if (hook) {
    endHook(draft, hook, results);
    return;
  }
  const setupFailed = results.some(({ name, outcome }) => name === SETUP_CHECK_NAME && !hasPassed({ outcome }));
  const missing = job.checks.filter((name) => !results.some((result) => result.name === name));
  if (missing.length > 0 && !setupFailed) {
    handleFault(draft, job.storyKey, workerFault("workspace", `The worker did not run ${listSome(missing)}.`));
    return;
  }
  clearFaults(draft, job.storyKey);
  for (const { name, outcome, advisory } of results) {
    if (outcome === "flaky") draft.record("check.flaky", `${name} is flaky: it failed, then passed`, job.storyKey);
    else if (advisory && outcome !== "passed") draft.record("check.advised", `${name} failed (advisory)`, job.storyKey);
  }
  if (job.storyKey === null) {
    judgeBase(draft, results);
    return;
  }
  draft.run.queue = draft.run.queue.map((entry) => (entry.commit === job.commit ? { ...entry, results } : entry));
}

export function applyJobEvent(draft: Draft, event: JobEvent): void {
  if (event.type === "claimed") {
    const job = draft.job(event.jobId);
    draft.updateJob(job.id, { startedAt: draft.world.now });
    if (isIteration(job)) startIteration(draft, job, event);
    else if (hookOf(job)) draft.record("hook.started", `Running the hook ${job.step}`);
    else
      draft.record(
        "checks.started",
        `${job.storyKey ?? "Base"}: running ${listSome(job.checks) || "the set-up"}`,
        job.storyKey,
      );
    return;
  }
  const job = draft.removeJob(event.jobId);
  if (event.type === "faulted") {
    const fault = workerFault(event.code, event.message);
    if (event.code === "hook" && !job.cancelled) failByHook(draft, event.message);
    if (isIteration(job) && event.spending) bookIteration(draft, job, event.spending);
    if (isIteration(job)) interruptIteration(draft, job, fault, event.snapshot);
    else if (isClosingHook(job)) draft.record("hook.failed", `The hook ${job.step} did not end. ${event.message}`);
    // Checks need no login, and their set-up fails as a result: a fault that asks here must halt them.
    else if (!job.cancelled)
      handleFault(draft, job.storyKey, "ask" in fault ? { ...fault, ask: "infrastructure" } : fault);
  } else if (event.type === "iterationEnded" && isIteration(job)) {
    endIteration(draft, job, event);
  } else if (event.type === "checksEnded" && !isIteration(job)) {
    if (!job.cancelled) endChecks(draft, job, event.results);
  } else {
    throw new Error(`A job of kind ${job.kind} cannot end with ${event.type}`);
  }
}
