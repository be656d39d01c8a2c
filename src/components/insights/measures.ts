import { formatCost, formatDuration, pluralise } from "@/core/format";
import { formatSpend } from "@/core/money/spend";
import type { RouterOutputs } from "@/lib/trpc";

export type Summary = RouterOutputs["insights"]["summary"];
export type Figures = Summary["total"];

export interface Measure {
  key: "costUsd" | "landed" | "firstTryRate" | "medianStoryMs";
  label: string;
  shortLabel: string;
  /** Amounts are bars, rates are lines. */
  shape: "bar" | "line";
  format: (value: number) => string;
  note: (figures: Figures) => string;
}

export const MEASURES: Measure[] = [
  {
    key: "costUsd",
    label: "Cost",
    shortLabel: "Cost",
    shape: "bar",
    format: formatCost,
    note: ({ unpriced, estimatedUsd }) =>
      [
        estimatedUsd > 0 && `${formatCost(estimatedUsd)} of it estimated`,
        unpriced > 0 && `${pluralise(unpriced, "iteration")} with no reported cost`,
      ]
        .filter(Boolean)
        .join(", ") || "as the agents reported it",
  },
  {
    key: "landed",
    label: "Stories landed",
    shortLabel: "Landed",
    shape: "bar",
    format: (count) => count.toLocaleString("en"),
    note: ({ unverified }) => (unverified > 0 ? `${unverified} of them unverified` : ""),
  },
  {
    key: "firstTryRate",
    label: "First-try rate",
    shortLabel: "First try",
    shape: "line",
    format: (share) => `${Math.round(share * 100)}%`,
    note: () => "of landed and failed stories",
  },
  {
    key: "medianStoryMs",
    label: "Time per story",
    shortLabel: "Time",
    shape: "line",
    format: formatDuration,
    note: () => "median, from start to landing",
  },
];

export function formatMeasure({ key, format }: Measure, figures: Figures): string {
  const value = figures[key];
  if (key === "costUsd") return formatSpend(value, figures);
  return value === null ? "–" : format(value);
}
