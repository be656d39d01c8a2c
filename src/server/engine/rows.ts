import { countStories } from "@/core/engine/predicates";
import type { Bookkeeping, RunState, StoryDefinition, StoryState } from "@/core/engine/state";
import { makeStory } from "@/core/engine/story-shape";
import type { Settings } from "@/core/settings";
import type { ReasonCode, RunStatus } from "@/core/statuses";
import type { Workflow } from "@/core/workflow/schema";
import type { Prisma, Run, Story } from "../database/generated/client";

// The one place where the engine's state and the JSON columns that hold it are converted into each other.

export const toJson = (value: object) => value as Prisma.JsonObject;
export const fromJson = <Value>(value: Prisma.JsonValue) => value as Value;

const toDate = (time: number | null) => (time === null ? null : new Date(time));

export function runColumns(state: RunState) {
  const { id, status, reason, settings, workflow, head, iterations, costUsd, endedAt, stories, ...engine } = state;
  return {
    status,
    reasonCode: reason?.code ?? null,
    reason: reason?.text ?? null,
    agent: settings.agent ?? "command",
    model: settings.model,
    settings: toJson(settings),
    head,
    iterations,
    costUsd,
    storyCounts: toJson(countStories(stories)),
    engine: toJson(engine),
    endedAt: toDate(endedAt),
  };
}

export function storyColumns(story: StoryState) {
  const { key, position, definition, status, iterations, costUsd, commit, proof, startedAt, endedAt, ...engine } =
    story;
  return {
    status,
    iterations,
    costUsd,
    commit,
    proof,
    engine: toJson(engine),
    startedAt: toDate(startedAt),
    endedAt: toDate(endedAt),
  };
}

export function storyRow(runId: string, story: StoryState) {
  const { key, position, definition } = story;
  return { runId, key, position, title: definition.title, definition: toJson(definition), ...storyColumns(story) };
}

export function toStoryState(row: Story): StoryState {
  const { runId, title, engine, definition, startedAt, endedAt, ...columns } = row;
  return makeStory(fromJson<StoryState>(engine), {
    ...(columns as Partial<StoryState>),
    definition: fromJson<StoryDefinition>(definition),
    startedAt: startedAt?.getTime() ?? null,
    endedAt: endedAt?.getTime() ?? null,
  });
}

export function toRunState(row: Run, stories: Story[]): RunState {
  return {
    ...fromJson<Bookkeeping>(row.engine),
    id: row.id,
    status: row.status as RunStatus,
    reason: row.reason === null ? null : { code: row.reasonCode as ReasonCode, text: row.reason },
    settings: fromJson<Settings>(row.settings),
    workflow: fromJson<Workflow>(row.workflow),
    head: row.head,
    iterations: row.iterations,
    costUsd: row.costUsd,
    endedAt: row.endedAt?.getTime() ?? null,
    stories: stories.map(toStoryState),
  };
}
