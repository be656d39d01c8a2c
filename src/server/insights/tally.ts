import type { TokenUsage } from "@/core/agents/events";
import { addUsd, type SpendNotes } from "@/core/money/spend";
import type { EndedIteration, EndedStory } from "./work";

export interface Figures extends SpendNotes {
  /** Null: no iteration reported one. */
  costUsd: number | null;
  tokens: TokenUsage | null;
  landed: number;
  unverified: number;
  /** Of the stories that landed or failed, the share that landed with one attempt. */
  firstTryRate: number | null;
  medianStoryMs: number | null;
}

function median(values: number[]): number | null {
  const sorted = new Float64Array(values).sort();
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** Adds up in place, as a year may have hundreds of thousands of iterations. */
export class Tally {
  #costUsd = 0;
  #priced = 0;
  #unpriced = 0;
  #estimatedUsd = 0;
  #subscriptionUsd: number | null = null;
  #subscriptionIterations = 0;
  #tokens: TokenUsage | null = null;
  #stories = 0;
  #landed = 0;
  #unverified = 0;
  #firstTries = 0;
  readonly #storyMs: number[] = [];

  addIteration({ costUsd, isEstimate, isPartial, isSubscription, subscriptionUsd, usage }: EndedIteration): void {
    this.#costUsd += costUsd ?? 0;
    if (costUsd !== null) this.#priced++;
    if (costUsd === null || isPartial) this.#unpriced++;
    if (isEstimate) this.#estimatedUsd += costUsd ?? 0;
    if (isSubscription) this.#subscriptionIterations++;
    this.#subscriptionUsd = addUsd(this.#subscriptionUsd, subscriptionUsd);
    if (!usage) return;
    this.#tokens ??= { fresh: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
    this.#tokens.fresh += usage.fresh;
    this.#tokens.cacheRead += usage.cacheRead;
    this.#tokens.cacheWrite += usage.cacheWrite;
    this.#tokens.output += usage.output;
  }

  addStory({ hasLanded, isUnverified, attempts, ms }: EndedStory): void {
    this.#stories++;
    if (!hasLanded) return;
    this.#landed++;
    if (isUnverified) this.#unverified++;
    if (attempts === 1) this.#firstTries++;
    if (ms !== null) this.#storyMs.push(ms);
  }

  figures(): Figures {
    return {
      // With no iteration at all, nothing was spent; with only unpriced ones, nobody knows.
      costUsd: this.#priced === 0 && this.#unpriced > 0 ? null : this.#costUsd,
      unpriced: this.#unpriced,
      estimatedUsd: this.#estimatedUsd,
      subscriptionUsd: this.#subscriptionUsd,
      subscriptionIterations: this.#subscriptionIterations,
      tokens: this.#tokens,
      landed: this.#landed,
      unverified: this.#unverified,
      firstTryRate: this.#stories === 0 ? null : this.#firstTries / this.#stories,
      medianStoryMs: median(this.#storyMs),
    };
  }
}
