import type { RunState, StoryState } from "../engine/state";
import type { Settings } from "../settings";
import { findStep, isReviewStep } from "../workflow/schema";
import type { Choice } from "./route";

type Run = Pick<RunState, "settings" | "workflow">;

/** A PRD gives a story its own profile with a label such as "profile:strong". */
const LABEL_PREFIX = "profile:";

export const namedChoice = (profile: string): Choice => ({ profile, model: null });

const entry = (map: Record<string, string>, key: string) => (Object.hasOwn(map, key) ? map[key] : undefined);

export function runChoice({ profile, agent, agentCommand, model }: Settings): Choice {
  return profile === null ? { profile, agent: agent ?? "command", command: agentCommand, model } : { profile, model };
}

function reviewChoice(settings: Settings): Choice {
  const own = runChoice(settings);
  const { reviewAgent, reviewAgentCommand, reviewModel } = settings;
  if (reviewAgent === null) return { ...own, model: reviewModel ?? own.model };
  const model = reviewModel ?? (own.profile === null && own.agent === reviewAgent ? own.model : null);
  return { profile: null, agent: reviewAgent, command: reviewAgentCommand ?? settings.agentCommand, model };
}

export function storyProfile({ storyProfiles }: Settings, { key, definition }: StoryState): string | undefined {
  const label = definition.labels.find((text) => text.startsWith(LABEL_PREFIX));
  return entry(storyProfiles, key) ?? label?.slice(LABEL_PREFIX.length).trim();
}

function stepProfile({ settings, workflow }: Run, step: string): string | undefined {
  return entry(settings.stepProfiles, step) ?? findStep(workflow, step)?.profile ?? undefined;
}

export function rungOf({ ladder, ladderFailures }: Settings, failures: number): string | undefined {
  return ladder[Math.min(Math.floor(failures / ladderFailures), ladder.length - 1)];
}

/** The narrowest choice wins: the story's, the step's, the ladder's, then the run's. A review is not the story's own work. */
export function choiceFor(run: Run, story: StoryState, step: string): Choice {
  const { settings } = run;
  const isReview = isReviewStep(run.workflow, step);
  const name = isReview
    ? stepProfile(run, step)
    : (storyProfile(settings, story) ?? stepProfile(run, step) ?? rungOf(settings, story.failures));
  if (name !== undefined) return namedChoice(name);
  return isReview ? reviewChoice(settings) : runChoice(settings);
}

/** All that the run may come to ask for, so that a wrong name is refused before it matters. */
export function everyChoice(run: Run & Pick<RunState, "stories">): Choice[] {
  const { settings } = run;
  const names = [
    ...settings.ladder,
    ...settings.fallbackProfiles,
    ...Object.keys(run.workflow.steps).map((step) => stepProfile(run, step)),
    ...run.stories.map((story) => (story.status === "done" ? undefined : storyProfile(settings, story))),
  ];
  const named = [...new Set(names)].flatMap((name) => (name === undefined ? [] : namedChoice(name)));
  return [runChoice(settings), reviewChoice(settings), ...named];
}
