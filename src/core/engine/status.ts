import { needsOf } from "../fleet/needs";
import { hasEnded, isAtRest, isSettled, type RunStatus } from "../statuses";
import { listSome } from "../text";
import type { Draft } from "./draft";
import { startClosingHook } from "./hooks";
import { iterationLimit } from "./limits";
import { nextBuild } from "./merge-queue";
import { isHalted, isTest, roundsFor } from "./predicates";
import { nextPublish } from "./publishing";
import { readyStories } from "./schedule";
import type { Reason, RunState, StoryState } from "./state";

type Standing = { status: RunStatus; reason: Reason | null };

function keysIn(run: RunState, status: StoryState["status"]): string[] {
  return run.stories.filter((story) => story.status === status).map(({ key }) => key);
}

function whileBusy({ run, world }: Draft): Standing {
  if (run.jobs.some((job) => job.startedAt !== null)) return { status: "running", reason: null };
  const [first] = run.jobs;
  const text = first && world.whyNoWorker(needsOf(run, first));
  if (text && run.jobs.every((job) => world.whyNoWorker(needsOf(run, job))))
    return { status: "waiting", reason: { code: "no_worker", text } };
  const wait = run.holdOff?.reason ?? run.heldBack?.reason;
  if (!first && wait) return { status: "waiting", reason: wait };
  return { status: run.workMs === 0 && run.iterations === 0 ? "queued" : "running", reason: null };
}

function describeFailure(draft: Draft): Reason {
  const { run } = draft;
  const failed = keysIn(run, "failed");
  const blocked = keysIn(run, "blocked");
  const first = failed[0] === undefined ? null : draft.story(failed[0]);
  const sentences = [
    first && `${listSome(failed)} failed. ${failed.length > 1 ? `${first.key}: ` : ""}${first.detail}`,
    blocked.length > 0 && `Blocked: ${listSome(blocked)}.`,
    !first && blocked[0] !== undefined && draft.story(blocked[0]).detail,
  ];
  return { code: "stories_failed", text: sentences.filter(Boolean).join(" ") || "No story can start." };
}

function standing(draft: Draft): Standing {
  const { run } = draft;
  if (run.jobs.length > 0 || nextBuild(run) || (run.queue.length > 0 && !isHalted(run))) return whileBusy(draft);
  if (nextPublish(run)) return whileBusy(draft);
  const isDone = isTest(run) ? run.baseChecked : run.stories.every(({ status }) => isSettled(status));
  if (isDone && run.unpublished?.refusal)
    return { status: "failed", reason: { code: "not_published", text: run.unpublished.refusal } };
  if (isDone && !run.unpublished) {
    if (run.redChecks.length === 0) return { status: "completed", reason: null };
    const lead = isTest(run) ? "These did not pass" : "No story is left, but these checks still fail";
    const text = `${lead}: ${listSome(run.redChecks)}.`;
    return { status: "failed", reason: { code: "still_red", text } };
  }
  if (run.ending) return { status: run.ending.status, reason: { code: run.ending.code, text: run.ending.text } };
  if (run.intent === "pause") return { status: "paused", reason: null };
  if (!run.baseChecked) return whileBusy(draft);
  if (readyStories(draft).length > 0) {
    const limit = run.heldBack?.isFinal ? run.heldBack.reason : run.holdOff?.reason ? null : iterationLimit(run);
    return limit ? { status: "stopped", reason: limit } : whileBusy(draft);
  }
  const held = keysIn(run, "needs_attention");
  if (held[0] === undefined) return { status: "failed", reason: describeFailure(draft) };
  const text = `Waiting for a person: ${listSome(held)}. ${draft.story(held[0]).detail}`;
  return { status: "needs_attention", reason: { code: "stories_held", text } };
}

/** From the mean time of the stories that landed. */
function estimateEnd(run: RunState): number | null {
  const landed = run.stories.filter(({ commit, startedAt, walk }) => commit !== null && startedAt !== null && !walk);
  const open = run.stories.filter(
    ({ status }) => status === "pending" || status === "running" || status === "checking",
  );
  if (landed.length === 0 || open.length === 0) return null;
  const meanMs = landed.reduce((sum, story) => sum + (story.endedAt ?? 0) - (story.startedAt ?? 0), 0) / landed.length;
  const rounds = roundsFor(run, open);
  return meanMs * rounds;
}

const ANNOUNCEMENTS: Partial<Record<RunStatus, string>> = {
  completed: "The run completed",
  failed: "The run failed",
  stopped: "The run stopped",
  paused: "The run is paused",
  waiting: "The run is waiting",
  needs_attention: "The run needs a person",
};

export function updateStatus(draft: Draft, before: RunState): void {
  const { run, world } = draft;
  const next = standing(draft);
  const { status, reason } = startClosingHook(draft, next.status, next.reason) ? whileBusy(draft) : next;
  const announcement = ANNOUNCEMENTS[status];
  if (announcement && (status !== run.status || reason?.code !== run.reason?.code)) {
    draft.record(`run.${status}`, reason ? `${announcement}. ${reason.text}` : announcement);
  }
  run.endedAt = hasEnded(status) ? (run.endedAt ?? world.now) : null;
  run.status = status;
  run.reason = reason;
  run.unverified = run.stories.filter(({ proof }) => proof === "unverified").length;
  if (isAtRest(status)) {
    run.estimatedEndAt = null;
  } else if (run.head !== before.head || isAtRest(before.status)) {
    const remainingMs = estimateEnd(run);
    run.estimatedEndAt = remainingMs === null ? null : Math.round(world.now + remainingMs);
  }
}
