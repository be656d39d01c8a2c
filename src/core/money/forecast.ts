import { formatCost, formatDuration, pluralise } from "../format";

interface Range {
  low: number;
  high: number;
}

export interface Forecast {
  /** By the token, whether or not a subscription will cover it. Null: no earlier story has a known cost. */
  costUsd: Range | null;
  workMs: Range;
  /** How many earlier stories it goes by. */
  samples: number;
}

export interface PastStory {
  costUsd: number | null;
  workMs: number;
}

/** Four times in five a normal sum lies within this many deviations. */
const DEVIATIONS = 1.28;
/** A few stories that happen to be alike do not make the next ones so: a story's spread is taken as at least this over √samples. */
const LEAST_SPREAD = 0.75;

/** The sum of `count` more values like these. The width allows for their spread, and for how few there are to go by. */
function rangeOfSum(values: number[], count: number): Range | null {
  const known = values.length;
  if (known === 0) return null;
  const mean = values.reduce((sum, value) => sum + value, 0) / known;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / Math.max(known - 1, 1);
  const spread = Math.max(Math.sqrt(variance), (LEAST_SPREAD * mean) / Math.sqrt(known));
  const width = DEVIATIONS * spread * Math.sqrt(count + count ** 2 / known);
  return { low: Math.max(count * mean - width, (count * Math.min(...values)) / 2), high: count * mean + width };
}

/** `rounds` is how many stories will run one after another. Null: there is no history, or nothing to do. */
export function forecastRun(past: PastStory[], stories: number, rounds: number): Forecast | null {
  const workMs = rangeOfSum(
    past.map((story) => story.workMs),
    rounds,
  );
  if (!workMs || stories === 0) return null;
  const costUsd = rangeOfSum(
    past.flatMap((story) => story.costUsd ?? []),
    stories,
  );
  return { costUsd, workMs, samples: past.length };
}

export function describeForecast(forecast: Forecast | null): string {
  if (!forecast) return "None yet: this project has no finished stories to go by.";
  const { costUsd, workMs, samples } = forecast;
  const cost = costUsd ? `${formatCost(costUsd.low)} to ${formatCost(costUsd.high)}` : "An unknown cost";
  const time = `${formatDuration(workMs.low)} to ${formatDuration(workMs.high)}`;
  return `${cost}, and ${time} of work, going by ${pluralise(samples, "earlier story", "earlier stories")}.`;
}
