import { describeHookFailure } from "../hooks/failure";
import type { HookName } from "../hooks/settings";
import { hookCommands } from "../hooks/variables";
import { isLimit, type ReasonCode, type RunStatus } from "../statuses";
import type { Draft } from "./draft";
import { isTest } from "./predicates";
import type { ActiveJob, Candidate, Reason, RunState } from "./state";

/** A hook other than onIteration is a round of the project's commands, with the hook's name as its step. */
export function hookOf(job: Pick<ActiveJob, "kind" | "step">): HookName | null {
  return job.kind === "checks" ? (job.step as HookName | null) : null;
}

/** It runs after the run's work has ended, so only an abort ends it. */
export function isClosingHook(job: ActiveJob): boolean {
  return hookOf(job) === "onComplete" || hookOf(job) === "onFailure";
}

export function awaitsStartHook(run: RunState): boolean {
  return !run.hooks.started && run.iterations === 0 && !isTest(run) && hookCommands(run, "onStart").length > 0;
}

export function enqueueHook(draft: Draft, hook: HookName): void {
  draft.enqueue({ kind: "checks", storyKey: null, step: hook, commit: draft.run.head, checks: [] });
}

const FAILURES: ReasonCode[] = ["stop_on_failure", "hook_failed", "agent_stop"];

/** Holds back a run's end for its last hook. That runs once for each stretch of work, and never if there was none. */
export function startClosingHook(draft: Draft, status: RunStatus, reason: Reason | null): boolean {
  const { run } = draft;
  const hasFailed =
    status === "failed" || (reason !== null && (isLimit(reason.code) || FAILURES.includes(reason.code)));
  const hook = status === "completed" ? "onComplete" : hasFailed ? "onFailure" : null;
  if (hook === null || !run.hooks.hasWorked || run.intent === "abort" || hookCommands(run, hook).length === 0)
    return false;
  run.hooks = { ...run.hooks, hasWorked: false, failure: reason?.text ?? null };
  enqueueHook(draft, hook);
  return true;
}

export function failByHook(draft: Draft, message: string): void {
  if (draft.run.intent !== "abort") draft.run.ending = { status: "failed", code: "hook_failed", text: message };
}

export function endHook(draft: Draft, hook: HookName, results: NonNullable<Candidate["results"]>): void {
  const message = describeHookFailure(hook, results);
  if (!message) {
    if (hook === "onStart") draft.run.hooks = { ...draft.run.hooks, started: true };
    draft.record("hook.ended", `The hook ${hook} passed`);
    return;
  }
  draft.record("hook.failed", message);
  if (hook === "onStart") failByHook(draft, message);
}
