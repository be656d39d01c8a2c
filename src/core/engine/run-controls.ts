import { UserError } from "../errors";
import { confinementOf } from "../network/settings";
import { hasEnded, isSettled } from "../statuses";
import type { Draft } from "./draft";
import type { RunControl } from "./events";
import { haltWork } from "./limits";
import type { StoryProgress, StoryState } from "./state";
import { reworkStep } from "./walk";

/** Puts a story back in line with its work kept and all its iterations ahead of it. */
export function freshAllowance(draft: Draft, story: StoryState, fields: Partial<StoryProgress> = {}): void {
  draft.update(story.key, {
    status: "pending",
    step: reworkStep(draft.run.workflow, story),
    forgiven: story.iterations,
    streak: null,
    hold: null,
    detail: null,
    endedAt: null,
    ...fields,
  });
}

function clearObstacles({ run }: Draft): void {
  const neverBegan = run.iterations === 0 && run.redChecks.length > 0;
  // With no story left the base would not be checked again, and a red run would pass for completed.
  const hasWork = run.stories.some(({ status }) => !isSettled(status));
  if (neverBegan && hasWork && run.settings.redBase === "ask")
    Object.assign(run, { baseChecked: false, redChecks: [] });
  Object.assign(run, { intent: "run", ending: null, once: false, faults: [], holdOff: null });
  run.unpublished &&= { ...run.unpublished, refusal: null };
}

/** For a control that gives the agents more to do: a run that has ended goes on, and one that is paused stays so. */
export function reopen(draft: Draft): void {
  if (hasEnded(draft.run.status)) clearObstacles(draft);
}

function resume(draft: Draft): void {
  const { run } = draft;
  const unhindered = run.intent === "run" && !run.ending && !run.holdOff?.reason && !hasEnded(run.status);
  if (unhindered || run.status === "completed") return;
  if (run.status === "failed") {
    for (const story of run.stories) if (story.status === "failed") freshAllowance(draft, story);
  }
  clearObstacles(draft);
  draft.recordAct("run.resumed", "Resumed the run");
}

export function applyRunControl(draft: Draft, control: RunControl): void {
  const { run, world } = draft;
  if (control.type === "resume") {
    resume(draft);
    return;
  }
  if (control.type === "allow") {
    run.settings = { ...run.settings, allowedHosts: [...confinementOf(run.settings).allowedHosts, control.host] };
    draft.recordAct("network.allowed", `Allowed ${control.host}`);
    return;
  }
  if (control.type === "adjust") {
    const changes = Object.entries(control.settings).filter(([, value]) => value !== undefined);
    if (changes.length === 0) return;
    const before = run.settings;
    run.settings = { ...before, ...Object.fromEntries(changes) };
    // A queued iteration has its share of the old budgets.
    if (run.settings.maxCostUsd !== before.maxCostUsd || run.settings.maxStoryCostUsd !== before.maxStoryCostUsd)
      draft.cancelJobs((job) => job.kind === "iteration" && job.startedAt === null);
    draft.recordAct(
      "run.adjusted",
      `Set ${changes.map(([name, value]) => `${name} to ${typeof value === "object" ? JSON.stringify(value) : value}`).join(", ")}`,
    );
    return;
  }
  if (hasEnded(run.status)) {
    if (control.type === "pause") throw new UserError("conflict", `The run has already ended: it is ${run.status}.`);
    return;
  }
  if (control.type === "pause") {
    if (run.intent !== "run") return;
    run.intent = "pause";
    draft.recordAct("run.pause_requested", "Asked the run to pause");
  } else if (control.type === "abort") {
    run.intent = "abort";
    run.ending = { status: "stopped", code: "aborted", text: `${world.actorName} stopped it at once.` };
    haltWork(draft);
    draft.recordAct("run.abort_requested", "Asked the run to stop at once");
  } else if (run.intent === "run" || run.intent === "pause") {
    // Checks that could not be run would not get through now either.
    run.intent = run.ending?.code === "infrastructure" ? "abort" : "stop";
    run.ending = { status: "stopped", code: "stopped", text: `${world.actorName} stopped it.` };
    draft.recordAct("run.stop_requested", "Asked the run to stop after the current iteration");
  }
}
