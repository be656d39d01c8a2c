import { decide } from "@/core/engine/decide";
import type { Effect, RunEvent, World } from "@/core/engine/events";
import type { RunState, StoryState } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { storableDeep } from "@/core/text";
import type { Actor } from "../auth/actor";
import type { Prisma } from "../database/generated/client";
import type { Hub } from "../hub/hub";
import type { RunAccounts } from "../money/run-accounts";
import type { Vault } from "../services";
import type { LoadedRun } from "./load";

/** Rows that change with an event, beyond what follows from the engine's state. */
export interface Writes {
  run?: { sealedVariables?: string; settingSources?: Prisma.JsonObject };
  prd?: LoadedRun["prds"][number];
  job?: { id: string } & Partial<Prisma.JobCreateManyInput>;
  newIteration?: Prisma.IterationCreateManyInput;
  /** For the iteration that the event ended. */
  iteration?: Partial<Prisma.IterationCreateManyInput>;
  learning?: { id: string } & Prisma.LearningCreateManyInput;
}

/** One change to a run: events are applied in memory, and then everything is stored at once or not at all. */
export class Session {
  state: RunState;
  readonly effects: Effect[] = [];
  readonly writes: Writes = {};

  constructor(
    readonly loaded: LoadedRun,
    readonly hub: Hub,
    readonly vault: Vault,
    readonly actor: Actor,
    readonly whyNoWorker: World["whyNoWorker"],
    readonly accounts: RunAccounts,
  ) {
    this.state = loaded.state;
  }

  world(): World {
    return {
      now: Date.now(),
      actorName: this.actor.name,
      whyNoWorker: this.whyNoWorker,
      ...this.accounts.view(this),
    };
  }

  apply(event: RunEvent): void {
    const { state, effects } = decide(this.state, storableDeep(event), this.world());
    this.state = state;
    this.effects.push(...effects);
    this.accounts.reserve(this);
  }

  /** People type keys, so letter case is forgiven. */
  story(key: string): StoryState {
    const { stories } = this.state;
    const story =
      stories.find((own) => own.key === key) ?? stories.find((own) => own.key.toLowerCase() === key.toLowerCase());
    if (!story) throw new UserError("not_found", `This run has no story "${key}".`);
    return story;
  }

  get progressPath(): string {
    return this.state.settings.progressPath ?? "progress.txt";
  }

  /** The files that the product writes, and whose edits by an agent it reads and drops. */
  get ownedPaths(): string[] {
    const { stopPath } = this.state.settings;
    if (!this.state.workflow.routes) return [stopPath];
    return [...this.loaded.prds.map(({ path }) => path), this.progressPath, stopPath];
  }

  changedStories(): StoryState[] {
    return this.state.stories.filter((story, index) => story !== this.loaded.state.stories[index]);
  }
}
