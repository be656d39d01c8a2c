import stripAnsi from "strip-ansi";
import { type CheckResult, hasPassed } from "../checks";
import { keepEnd, keepStart, oneLine } from "../text";

/** Null if all of the hook's commands passed. */
export function describeHookFailure(hook: string, results: Pick<CheckResult, "name" | "outcome" | "tail">[]) {
  const failed = results.find((result) => !hasPassed(result));
  if (!failed) return null;
  const how = failed.outcome === "timeout" ? "ran out of time" : "failed";
  const lastWords = keepEnd(oneLine(stripAnsi(failed.tail)), 300);
  return `The hook ${hook} ${how} at \`${keepStart(oneLine(failed.name), 200)}\`. ${lastWords}`.trim();
}
