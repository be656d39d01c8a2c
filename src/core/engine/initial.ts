import { NO_SPEND } from "../money/spend";
import type { Settings } from "../settings";
import type { Workflow } from "../workflow/schema";
import { chainLengths } from "./graph";
import { isTest } from "./predicates";
import type { RunState, StoryDefinition, StoryProgress, StoryState } from "./state";
import { freshWalk } from "./walk";

export function freshProgress(workflow: Workflow): StoryProgress {
  return {
    status: "pending",
    step: workflow.entrypoint,
    detail: null,
    hold: null,
    iterations: 0,
    forgiven: 0,
    failures: 0,
    costUsd: null,
    spend: NO_SPEND,
    work: null,
    failure: null,
    streak: null,
    stalled: false,
    notes: [],
    conversation: { messages: [], asked: 0, draft: null },
    walk: workflow.routes ? null : freshWalk(workflow),
    learnings: [],
    outcome: null,
    reviewed: null,
    approved: null,
    conflicted: [],
    conflictHead: null,
    clashesWith: null,
    commit: null,
    proof: null,
    startedAt: null,
    endedAt: null,
  };
}

export interface RunRecipe {
  id: string;
  head: string;
  settings: Settings;
  workflow: Workflow;
  once: boolean;
  stories: { key: string; definition: StoryDefinition }[];
  /** Left out: the entry point. */
  firstStep?: string;
}

export function initialState({ id, head, settings, workflow, once, stories, firstStep }: RunRecipe): RunState {
  const chains = chainLengths(stories);
  const alreadyDone = { status: "done", detail: "Marked as passing before this run." } as const;
  return {
    id,
    head,
    settings,
    workflow,
    once,
    status: "queued",
    reason: null,
    intent: "run",
    ending: null,
    baseChecked: !settings.checks?.length && !isTest({ stories }),
    redChecks: [],
    jobs: [],
    queue: [],
    unlandedEdits: null,
    jobCount: 0,
    chatTurns: 0,
    faults: [],
    holdOff: null,
    heldBack: null,
    route: null,
    spend: NO_SPEND,
    meteredPayers: [],
    dearestUsd: 0,
    iterations: 0,
    costUsd: null,
    steering: [],
    noteCount: 0,
    hooks: { started: false, hasWorked: false, failure: null },
    unpublished: null,
    workMs: 0,
    workingSince: null,
    unverified: 0,
    estimatedEndAt: null,
    endedAt: null,
    stories: stories.map(
      ({ key, definition }, position): StoryState => ({
        ...freshProgress(workflow),
        ...(definition.passes && alreadyDone),
        step: firstStep ?? workflow.entrypoint,
        key,
        position,
        definition,
        chain: chains.get(key) ?? 1,
      }),
    ),
  };
}
