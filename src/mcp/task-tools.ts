import { z } from "zod";
import { UserError } from "@/core/errors";
import { slug } from "@/core/run-branch";
import { MAX_NOTE_CHARS } from "@/core/steering/notes";
import { STANDING_KEY } from "@/core/workflow/standing-story";
import {
  describeTask,
  findDocuments,
  findTask,
  listTasks,
  readPhase,
  readSteering,
  TASK_WORKFLOW,
  taskInput,
} from "./task";
import { type Api, defineTool, findOrigin, inProject } from "./tool";

const agentChoice = {
  engine: z.string().optional().describe("The agent, such as claude"),
  model: z.string().optional(),
};
const amount = z.number().min(0).optional();

/** A text that is longer than a note may be goes as several. */
async function addNotes(api: Api, run: string, text: string, story?: string): Promise<void> {
  for (const part of text.match(new RegExp(`\\S.{0,${MAX_NOTE_CHARS / 2 - 1}}`, "gsu")) ?? []) {
    await api.steering.add.mutate({ run, story, text: part });
  }
}

export const taskTools = {
  ralph_list_tasks: defineTool({
    description: "List the tasks: the runs that go through research, plan, exec and review.",
    input: inProject.extend({ includeCompleted: z.boolean().optional() }),
    isReadOnly: true,
    async run(place, { project, includeCompleted }) {
      const runs = (await listTasks(place, project)).filter(({ status }) => includeCompleted || status !== "completed");
      return { tasks: await Promise.all(runs.map(async (run) => (await describeTask(place.api, run)).summary)) };
    },
  }),
  ralph_get_task: defineTool({
    description: "Show a task's phase, progress, prompt, documents and steering.",
    input: taskInput,
    isReadOnly: true,
    async run(place, input) {
      const { api } = place;
      const task = await findTask(place, input);
      const [{ summary, details }, steering, { definition }] = await Promise.all([
        describeTask(api, task),
        readSteering(api, task.id),
        api.evidence.story.query({ run: task.id, story: STANDING_KEY }),
      ]);
      return { ...summary, ...details, prompt: definition.description, steering, metadata: { branch: task.branch } };
    },
  }),
  ralph_read_document: defineTool({
    description: "Read a task's RESEARCH.md, PLAN.md, PROGRESS.md or STEERING.md, with work that has not landed yet.",
    input: taskInput.extend({ document: z.string() }),
    isReadOnly: true,
    async run(place, input) {
      const { api } = place;
      const { id: run } = await findTask(place, input);
      const found = (await findDocuments(api, run)).find(({ name }) => name === input.document);
      if (found) return (await api.workflow.document.query({ run, path: found.path })).text;
      if (input.document === "STEERING.md" || input.document === "INTERACTIVE.md") return readSteering(api, run);
      throw new UserError("not_found", `The task has no ${input.document} yet.`);
    },
  }),
  ralph_create_task: defineTool({
    description: "Create a task from a prompt. Nothing runs until ralph_run_task.",
    input: taskInput.extend({ prompt: z.string().min(1), ...agentChoice }),
    async run(place, { project, name, prompt, engine, model }) {
      if ((await listTasks(place, project, name)).length > 0) {
        throw new UserError("conflict", `There is a task "${name}" already.`);
      }
      const taskDir = `ralph-tasks/${slug(name)}`;
      const { run } = await place.api.run.start.mutate({
        ...(await findOrigin(place, project)),
        name,
        paused: true,
        workflow: { name: TASK_WORKFLOW, request: prompt, options: { "task-dir": taskDir } },
        settings: { agent: engine, model },
      });
      return { created: name, phase: await readPhase(place.api, run.id), taskDir, run: run.id, branch: run.branch };
    },
  }),
  ralph_run_task: defineTool({
    description: "Start or resume a task in the background. Iterations and minutes count from now, dollars in all.",
    input: taskInput.extend({ maxIterations: amount, maxCostUsd: amount, maxRuntimeMinutes: amount, ...agentChoice }),
    async run(place, { maxIterations, maxCostUsd, maxRuntimeMinutes, engine, model, ...input }) {
      const task = await findTask(place, input);
      // 0 keeps the run's own limit, since no run is without one.
      const settings = {
        maxIterations: maxIterations ? task.iterations + maxIterations : undefined,
        maxRuntimeMs: maxRuntimeMinutes ? Math.ceil(task.workMs + maxRuntimeMinutes * 60_000) : undefined,
        maxCostUsd: maxCostUsd || undefined,
        agent: engine,
        model,
      };
      const { status } = await place.api.run.resume.mutate({ run: task.id, settings });
      return { started: task.name, pid: null, run: task.id, status };
    },
  }),
  ralph_advance_phase: defineTool({
    description: "Move a task to its next phase if its documents allow that, or to the named phase in any case.",
    input: taskInput.extend({ phase: z.string().optional() }),
    async run(place, input) {
      const { id: run } = await findTask(place, input);
      const from = await readPhase(place.api, run);
      await place.api.workflow.setStep.mutate({ run, step: input.phase });
      return { from, to: await readPhase(place.api, run) };
    },
  }),
  ralph_update_steering: defineTool({
    description: "Replace the guidance that is in every later prompt of a task.",
    input: taskInput.extend({ content: z.string().max(20_000) }),
    async run(place, input) {
      const { api } = place;
      const { id: run } = await findTask(place, input);
      const earlier = await api.steering.list.query({ run });
      await addNotes(api, run, input.content);
      for (const { id, storyKey } of earlier) if (storyKey === null) await api.steering.withdraw.mutate({ run, id });
      return "The steering is replaced.";
    },
  }),
  ralph_finish_interactive: defineTool({
    description:
      "Hand a task what a conversation has settled. It is in every later prompt, and answers an open question.",
    input: taskInput.extend({ context: z.string().min(1).max(20_000) }),
    async run(place, input) {
      const { api } = place;
      const { id: run } = await findTask(place, input);
      await addNotes(api, run, input.context, STANDING_KEY);
      const { stories } = await api.run.get.query({ run });
      if (stories.some(({ key, hold }) => key === STANDING_KEY && hold?.kind === "question")) {
        const text = "My notes hold all that I have to say. Ask nothing more, and finish the step.";
        await api.conversation.answer.mutate({ run, story: STANDING_KEY, text });
      }
      return "The context is in every later prompt.";
    },
  }),
  ralph_list_checklists: defineTool({
    description: "List the checklists that can be added to a task.",
    input: z.object({}),
    isReadOnly: true,
    async run({ api }) {
      const lists = (await api.workflow.get.query({ name: TASK_WORKFLOW })).workflow.checklists?.lists ?? [];
      const write = (title: string, items: string[]) => [`# ${title}`, "", ...items.map((item) => `- [ ] ${item}`)];
      return { checklists: lists.map(({ name, title, items }) => ({ name, content: write(title, items).join("\n") })) };
    },
  }),
  ralph_apply_checklist: defineTool({
    description: "Add checklists to a task's PROGRESS.md. Unknown names are skipped.",
    input: taskInput.extend({ checklists: z.array(z.string()) }),
    async run(place, input) {
      const { api } = place;
      const { id: run } = await findTask(place, input);
      const { checklists } = (await api.workflow.ofRun.query({ run })).workflow;
      const wanted = input.checklists.map((name) => name.replace(/^checklist_/, ""));
      const applied = wanted.filter((name) => checklists?.lists.some((list) => list.name === name));
      if (applied.length > 0) await api.workflow.applyChecklists.mutate({ run, names: applied });
      const found = (await findDocuments(api, run)).find(({ path }) => path === checklists?.file);
      const text = found ? (await api.workflow.document.query({ run, path: found.path })).text : "";
      return { applied, totalSections: text.match(/^## /gm)?.length ?? 0 };
    },
  }),
};
