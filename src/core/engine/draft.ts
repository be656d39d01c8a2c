import { UserError } from "../errors";
import type { Effect, World } from "./events";
import type { ActiveJob, RunState, StoryProgress, StoryState } from "./state";
import { makeStory } from "./story-shape";

/** Handed on from each state to the next, since few events move a story. */
const INDEXES = new WeakMap<readonly StoryState[], ReadonlyMap<string, number>>();

const indexByKey = (stories: readonly StoryState[]) => new Map(stories.map(({ key }, index) => [key, index]));

/**
 * A run while one event is applied to it. The state it was made from is never changed,
 * and a story that is not updated keeps its identity, which is how the server knows what to store.
 */
export class Draft {
  readonly run: RunState;
  readonly effects: Effect[] = [];
  readonly #stories: StoryState[];
  #indexes: ReadonlyMap<string, number>;

  constructor(
    state: RunState,
    readonly world: World,
  ) {
    this.#stories = [...state.stories];
    this.#indexes = INDEXES.get(state.stories) ?? indexByKey(state.stories);
    INDEXES.set(this.#stories, this.#indexes);
    this.run = { ...state, stories: this.#stories };
  }

  find(key: string): StoryState | undefined {
    return this.#stories[this.#indexes.get(key) ?? -1];
  }

  story(key: string): StoryState {
    const story = this.find(key);
    if (!story) throw new UserError("not_found", `This run has no story "${key}".`);
    return story;
  }

  update(key: string, fields: Partial<StoryProgress>): StoryState {
    const story = makeStory(this.story(key), fields);
    this.#stories[this.#indexes.get(key) as number] = story;
    return story;
  }

  add(story: StoryState): void {
    this.replaceStories([...this.#stories, story]);
  }

  /** Every story that the run has, in another order, and perhaps more. */
  replaceStories(stories: StoryState[]): void {
    Object.assign(this.#stories, stories);
    this.#indexes = indexByKey(stories);
    INDEXES.set(this.#stories, this.#indexes);
  }

  job(id: string): ActiveJob {
    const job = this.run.jobs.find((active) => active.id === id);
    if (!job) throw new Error(`Job ${id} is not active`);
    return job;
  }

  enqueue(
    fields: Pick<ActiveJob, "kind" | "storyKey" | "step" | "commit" | "checks" | "route" | "reservedUsd">,
  ): ActiveJob {
    this.run.jobCount++;
    const id = `${this.run.id}-${this.run.jobCount}`;
    const job = { ...fields, id, createdAt: this.world.now, startedAt: null, cancelled: false };
    this.run.jobs = [...this.run.jobs, job];
    this.effects.push({ type: "enqueue", job });
    return job;
  }

  updateJob(id: string, fields: Partial<ActiveJob>): void {
    this.run.jobs = this.run.jobs.map((job) => (job.id === id ? { ...job, ...fields } : job));
  }

  removeJob(id: string): ActiveJob {
    const job = this.job(id);
    this.run.jobs = this.run.jobs.filter((active) => active !== job);
    this.run.queue = this.run.queue.map((entry) => (entry.jobId === id ? { ...entry, jobId: null } : entry));
    return job;
  }

  /** A job that has started stays until its worker reports, so that its last snapshot is in. */
  cancelJobs(matches: (job: ActiveJob) => boolean): void {
    for (const job of this.run.jobs.filter((active) => !active.cancelled && matches(active))) {
      if (job.startedAt === null) {
        this.effects.push({ type: "withdraw", job: this.removeJob(job.id) });
      } else {
        this.updateJob(job.id, { cancelled: true });
        this.effects.push({ type: "cancel", jobId: job.id });
      }
    }
  }

  /** Something that followed from the event. */
  record(action: string, summary: string, storyKey: string | null = null): void {
    this.effects.push({ type: "record", by: "system", action, summary, storyKey });
  }

  /** Something that a person did. */
  recordAct(action: string, summary: string, storyKey: string | null = null): void {
    this.effects.push({ type: "record", by: "actor", action, summary, storyKey });
  }
}
