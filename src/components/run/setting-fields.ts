import { formatDuration, parseDuration } from "@/core/format";

interface Unit {
  show(value: number): string;
  /** Null if the text is not such a value. */
  read(text: string): number | null;
  hint: string;
}

const count: Unit = {
  show: String,
  read: (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : null),
  hint: "Enter a whole number above 0.",
};
const dollars: Unit = {
  show: String,
  read: (text) => (/^\$?\d*\.?\d+$/.test(text) && Number(text.replace("$", ""))) || null,
  hint: "Enter an amount above 0, such as 20 or 7.50.",
};
const delay: Unit = { show: formatDuration, read: parseDuration, hint: "Enter a time with its unit, such as 30s." };
const timeLimit: Unit = {
  show: formatDuration,
  read: (text) => parseDuration(text) || null,
  hint: "Enter a time with its unit, such as 45m or 2h.",
};

/** The numbers that may change while a run goes on. */
export const NUMBER_FIELDS = {
  maxCostUsd: { label: "Cost limit ($)", ...dollars },
  maxRuntimeMs: { label: "Time limit", ...timeLimit },
  maxIterations: { label: "Iteration limit", ...count },
  maxStoryIterations: { label: "Iterations per story", ...count },
  maxFailures: { label: "Same failure in a row", ...count },
  parallel: { label: "Stories at a time", ...count },
  iterationTimeoutMs: { label: "Iteration timeout", ...timeLimit },
  idleTimeoutMs: { label: "Silence timeout", ...timeLimit },
  delayMs: { label: "Delay between iterations", ...delay },
};
export type NumberSetting = keyof typeof NUMBER_FIELDS;
