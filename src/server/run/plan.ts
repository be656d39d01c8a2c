import { plannedOrder } from "@/core/engine/order";
import { renderPrompt } from "@/core/prompt/render";
import { findStep } from "@/core/workflow/schema";
import { startRunSchema } from "@/protocol/inputs";
import type { RunPlan } from "@/protocol/views";
import { selectLearnings } from "../job/select-learnings";
import { forecastFor } from "../money/forecast";
import { defineOperation } from "../operation";
import { readSteeringFile } from "../steering/file";
import { readPromptFile } from "../workflow/prompt-files";
import { prepareRun } from "./prepare";

export const planRun = defineOperation({
  permission: "run:start",
  input: startRunSchema,
  async run(context, input): Promise<RunPlan> {
    const { project, hub, name, branch, prds, state, sources, notices, continuesBranch } = await prepareRun(
      context,
      input,
    );
    const { settings } = state;
    const order = plannedOrder(state);
    const story = order.find(({ status }) => status !== "done");
    const file = prds.find(({ path }) => path === story?.definition.prdPath);
    const prd = file ? { ...file.prd, text: file.text } : { name, description: "" };
    const path = findStep(state.workflow, story?.step ?? null)?.promptFile;
    const promptFile = path ? await readPromptFile(project, hub, path, [state.head]) : undefined;
    const learnings = story ? await selectLearnings(context.pool, project.id, state.id, story) : [];
    const steeringFile = await readSteeringFile(hub, state);
    const progressPath = settings.progressPath ?? "";
    return {
      name,
      branch,
      baseCommit: state.head,
      continuesBranch,
      workflow: { id: state.workflow.id, isStoryLoop: state.workflow.routes !== null },
      settings,
      settingSources: sources,
      checks: settings.checks ?? [],
      stories: order.map(({ key, status, definition: { title, dependsOn } }) => ({
        key,
        title,
        dependsOn,
        alreadyDone: status === "done",
      })),
      notices,
      forecast: await forecastFor(context.db, project.id, state),
      firstPrompt: story
        ? renderPrompt({ run: state, story, prd, progressPath, learnings, conflicts: [], promptFile, steeringFile })
        : null,
    };
  },
});
