import { posix } from "node:path";
import { hookOf } from "@/core/engine/hooks";
import { checksFor, countStories } from "@/core/engine/predicates";
import type { ActiveJob, StoryState } from "@/core/engine/state";
import { confinementOf } from "@/core/network/settings";
import { renderPrompt } from "@/core/prompt/render";
import type { Settings } from "@/core/settings";
import { isReviewStep } from "@/core/workflow/schema";
import type { ChecksJob, IterationJob, JobAgent } from "@/protocol/job";
import { provisionsOf } from "../engine/load";
import type { Session } from "../engine/session";
import type { Hub } from "../hub/hub";
import type { Vault } from "../services";
import { describeLoop } from "../workflow/step-start";
import type { describeContent } from "./describe-content";
import { describeHook } from "./describe-hook";
import type { StartPoint } from "./start-point";

const MAX_DIFF_BYTES = 16_000;

/** What the settings say of a job's sandbox. */
export function describeSandbox(
  { setup, setupInputs, checkTimeoutMs, services, sandbox, ...rest }: Settings,
  keepsCaches: boolean,
) {
  return {
    setup: setup === null ? null : { command: setup, inputs: setupInputs, timeoutMs: checkTimeoutMs, keepsCaches },
    services,
    sandbox,
    confinement: confinementOf(rest),
  };
}

export function describeCommon({ loaded, state, hub }: Session, vault: Vault, id: string, lease: string) {
  const job = state.jobs.find((each) => each.id === id);
  const hasWork = state.stories.some(
    ({ key, work }) => key === job?.storyKey && (work !== null || job.kind === "checks"),
  );
  const { lacksSecrets, ...provisions } = provisionsOf(loaded, vault);
  return {
    id,
    lease,
    projectId: loaded.row.projectId,
    shallow: hub.shallowBoundary(),
    ...provisions,
    // What a run without the secrets has downloaded must not run where they are.
    ...describeSandbox(state.settings, state.head === loaded.row.baseCommit && !hasWork && !lacksSecrets),
  };
}
type Common = ReturnType<typeof describeCommon> & Awaited<ReturnType<typeof describeContent>>;

export function describeChecks(session: Session, common: Common, job: ActiveJob): ChecksJob {
  const { state } = session;
  const hook = hookOf(job);
  const checks = [...checksFor(state, job.storyKey === null ? null : session.story(job.storyKey))];
  return {
    ...common,
    kind: "checks",
    commit: job.commit ?? state.head,
    hook: hook ? describeHook(state, hook) : undefined,
    checks: checks
      .filter(([name]) => job.checks.includes(name))
      .map(([name, check]) => ({
        name,
        command: check.command,
        folder: check.folder ?? ".",
        timeoutMs: check.timeoutMs ?? state.settings.checkTimeoutMs,
        advisory: check.advisory ?? false,
        keep: check.keep ?? [],
        retry: !state.redChecks.includes(name),
      })),
  };
}

/** The start of the diff, however large the whole is. */
export async function readDiff(hub: Hub, { base, commit }: StartPoint): Promise<string> {
  const child = hub.spawn(["diff", "--no-ext-diff", "--no-textconv", "--stat", "--patch", base, commit]);
  child.on("error", (error) => child.stdout.destroy(error));
  let text = "";
  for await (const piece of child.stdout.setEncoding("utf8")) {
    text += piece;
    if (text.length > MAX_DIFF_BYTES) break;
  }
  return text;
}

export interface IterationFacts {
  agent: JobAgent;
  start: StartPoint;
  learnings: string[];
  steeringFile: string | null;
  /** For a review of a change. */
  diff: string;
}

export function describeIteration(
  session: Session,
  common: Common,
  story: StoryState,
  facts: IterationFacts,
): IterationJob {
  const { state, loaded, progressPath } = session;
  const { settings } = state;
  const { agent, start, learnings } = facts;
  const prd = loaded.prds.find(({ path }) => path === story.definition.prdPath) ?? loaded.prds[0];
  const counts = countStories(state.stories);
  const diff = isReviewStep(state.workflow, story.step) ? { base: start.base, text: facts.diff } : undefined;
  const about = prd ?? { name: loaded.row.name, description: "" };
  const context = {
    RALPH_ACTIVE: true,
    RALPH_RUN_ID: state.id,
    RALPH_STEP: story.step,
    RALPH_PROMPT_NAME: story.step,
    RALPH_MODE: posix.parse(story.step).name,
    RALPH_ITERATION: state.iterations,
    RALPH_MAX_ITERATIONS: settings.maxIterations ?? settings.maxStoryIterations * state.stories.length,
    RALPH_STORY_ID: story.definition.id,
    RALPH_STORY_TITLE: story.definition.title.slice(0, 1_000),
    RALPH_STORY_ITERATION: story.iterations,
    RALPH_BRANCH: loaded.row.branch,
    RALPH_PRD_PATH: prd?.path ?? "",
    RALPH_PROGRESS_PATH: progressPath,
    RALPH_STOP_PATH: settings.stopPath,
    RALPH_TOTAL_STORIES: state.stories.length,
    RALPH_DONE_STORIES: counts.done,
    RALPH_PENDING_STORIES: state.stories.length - counts.done - counts.skipped,
    RALPH_AGENT_TYPE: agent.name,
  };
  const variables = Object.fromEntries(Object.entries(context).map(([name, value]) => [name, String(value)]));
  return {
    ...common,
    kind: "iteration",
    commit: start.commit,
    base: start.base,
    mergeInProgress: start.conflicts.length > 0,
    readOnly: story.definition.writing !== undefined,
    branch: loaded.row.branch,
    ownedPaths: [...state.workflow.documents, ...session.ownedPaths],
    loop: story.walk ? describeLoop(state.workflow, story) : undefined,
    setupMustPass: !story.work?.digest && !start.intake && settings.redBase === "ask",
    agent,
    prompt: renderPrompt({
      run: state,
      story,
      prd: about,
      agent,
      progressPath,
      learnings,
      conflicts: [...start.conflicts, ...(start.intake?.conflicts ?? [])],
      promptFile: start.promptFile,
      steeringFile: facts.steeringFile,
      hasSubmodules: common.submodules.length > 0,
      diff,
    }),
    context: variables,
    hook: isReviewStep(state.workflow, story.step) ? undefined : describeHook(state, "onIteration", variables),
    timeoutMs: settings.iterationTimeoutMs,
    idleTimeoutMs: settings.idleTimeoutMs,
  };
}
