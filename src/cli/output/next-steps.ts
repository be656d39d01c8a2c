import { findAgent } from "@/core/agents";
import { formatClock, formatDuration } from "@/core/format";
import { explainSpend } from "@/core/money/spend";
import { shellWord } from "@/core/shell";
import { isAtRest } from "@/core/statuses";
import { workedMs } from "@/core/time";
import type { RunDetail, StoryView } from "@/protocol/views";
import { table } from "./table";
import type { Part } from "./terminal";

/** The words after `ralph-fleet`, and what they do. */
type Step = [words: string[], effect: string];

const MAX_STORIES_NAMED = 3;

/** Why the run is where it is, and the commands that take it further. */
export function outcomeLines(detail: RunDetail): Part[][] {
  const { status, reason, spend, waitingUntil } = detail.run;
  const money = explainSpend(spend).map((text): Part[] => [["dim", text]]);
  if (status === "completed") return money;
  const wait = waitingUntil === null ? [] : [[`Waiting until ${formatClock(waitingUntil)}. A resume tries again now.`]];
  return [
    ...money,
    ...(reason ? [[reason]] : []),
    ...wait,
    ...stepLines(isAtRest(status) ? nextSteps(detail) : [followStep(detail)]),
  ];
}

export function stepLines(steps: Step[]): Part[][] {
  const rows = steps.map(([words, effect]): Part[] => [
    ["bold", `ralph-fleet ${words.map(shellWord).join(" ")}`],
    ["dim", `# ${effect}`],
  ]);
  return table(rows, "  ");
}

function followStep({ run }: RunDetail): Step {
  return [["resume", run.id], "follow it, and get its branch at the end"];
}

function nextSteps({ run, settings, stories }: RunDetail): Step[] {
  const resume = (effect: string, ...flags: string[]): Step => [["resume", run.id, ...flags], effect];
  const raise = (flag: string, value: string | number) => resume("go on with a higher limit", flag, String(value));
  const logs: Step = [["logs", run.id], "see the output"];
  const forStories = stories.filter(({ status }) => status === "needs_attention" || status === "failed");
  const storySteps = forStories.slice(0, MAX_STORIES_NAMED).flatMap((story) => stepsFor(run.id, story));
  switch (run.reasonCode) {
    case "iteration_limit":
      return [raise("--max-iterations", 2 * Math.max(run.iterations, 1))];
    case "cost_limit":
      return [raise("--max-cost", Math.ceil(2 * Math.max(run.costUsd ?? 0, settings.maxCostUsd)))];
    case "monthly_budget":
      return [[["budget", "--set", "USD"], "raise the budget"], resume("go on")];
    case "time_limit":
      return [raise("--max-runtime", formatDuration(2 * Math.max(workedMs(run, Date.now()), 30_000)).replace(" ", ""))];
    case "red_base":
      return [logs, resume("let the stories make the checks pass", "--red-base", "repair")];
    case "not_published":
      return [resume("push again")];
    case "hook_failed":
    case "setup_failed":
    case "still_red":
      return [logs, resume("try again")];
    case "infrastructure":
      return [[["doctor"], "find the cause"], resume("try again")];
    case "not_signed_in": {
      const agent = findAgent(run.route?.agent ?? run.agent);
      const key = agent?.credentialVariables[0] ?? "NAME";
      const share: Step[] = agent?.login ? [[["agent", "share-login", agent.name], "or use this machine's login"]] : [];
      return [resume("go on with the key in that variable", "--env", key), ...share];
    }
    case "stories_held":
      return storySteps;
    case "stories_failed":
      return [...storySteps, resume("try all failed stories again")];
    default:
      return [...storySteps, resume("go on")];
  }
}

function stepsFor(runId: string, { key, hold }: StoryView): Step[] {
  const step = (command: string, effect: string): Step => [[command, runId, key], effect];
  if (hold?.kind === "takeover") return [step("handback", "land your commits through the checks")];
  if (hold?.kind === "question") return [step("answer", "see its question; add your answer after it")];
  const diff: Step = [["diff", runId, "--story", key], "see its changes"];
  if (hold) return [diff, step("approve", "let it go on"), step("reject", "send it back, with --note")];
  return [[["logs", runId, "--story", key], "see what happened"], step("takeover", "finish it yourself")];
}
