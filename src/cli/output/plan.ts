import { describeForecast } from "@/core/money/forecast";
import type { RunPlan } from "@/protocol/views";
import { noticeLines, settingRows } from "./run-text";
import { table } from "./table";
import type { Part } from "./terminal";

export function planLines(plan: RunPlan): Part[][] {
  const branch = `${plan.branch}, ${plan.continuesBranch ? "continued" : "new"} from ${plan.baseCommit.slice(0, 8)}`;
  const stories = plan.stories.map(({ key, title, dependsOn, alreadyDone }): Part[] => [
    key,
    title,
    ["dim", alreadyDone ? "done already" : dependsOn.length > 0 ? `after ${dependsOn.join(", ")}` : ""],
  ]);
  return [
    ...table([
      ["Run", plan.name],
      ["Branch", branch],
      ...settingRows({ ...plan.settings, checks: plan.checks }, plan.workflow),
      ["Forecast", describeForecast(plan.forecast)],
    ]),
    ...noticeLines(plan.notices),
    ...(plan.workflow.isStoryLoop
      ? [[], [["bold", "Stories, in order"]] satisfies Part[], ...table(stories, "  ")]
      : []),
    ...(plan.firstPrompt === null
      ? []
      : [[], [["bold", "The first prompt"]] satisfies Part[], [plan.firstPrompt.trimEnd()]]),
    [],
    ["This was a dry run. Nothing was started."],
  ];
}

export function planJson({ stories, ...plan }: RunPlan) {
  return { dryRun: true, ...plan, stories: stories.map(({ key, ...story }) => ({ id: key, ...story })) };
}
