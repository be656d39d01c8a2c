import { posix } from "pathe";
import { z } from "zod";
import { UserError } from "@/core/errors";
import type { RunSummary } from "@/protocol/views";
import { type Api, findProjectId, inProject, type Place } from "./tool";

// A task is a run of the workflow `phases`, in the words of the tool whose MCP interface this keeps.

export const TASK_WORKFLOW = "phases";

export const taskInput = inProject.extend({ name: z.string().min(1).describe("The task's name") });

export async function listTasks(place: Place, project: string | undefined, name?: string): Promise<RunSummary[]> {
  const isNew = project === undefined && place.checkout && !(await place.checkout.findProjectId());
  if (isNew) return [];
  const projectId = await findProjectId(place, project);
  return (await place.api.run.list.query({ projectId, name, workflow: TASK_WORKFLOW, limit: 100 })).runs;
}

export async function findTask(place: Place, { project, name }: z.output<typeof taskInput>): Promise<RunSummary> {
  const [task] = await listTasks(place, project, name);
  if (!task) throw new UserError("not_found", `There is no task "${name}".`);
  return task;
}

/** The phase that it is in, or that a person has chosen for it. */
export async function readPhase(api: Api, run: string): Promise<string> {
  const { walk } = await api.workflow.ofRun.query({ run });
  const phase = walk?.chosen ?? (walk?.isOver ? null : walk?.step);
  return !phase || phase.startsWith("no-route") ? "done" : phase;
}

export async function findDocuments(api: Api, run: string) {
  const documents = await api.workflow.documents.query({ run });
  return documents.map((document) => ({ ...document, name: posix.basename(document.path) }));
}

export async function readSteering(api: Api, run: string): Promise<string> {
  return (await api.steering.list.query({ run })).map(({ text }) => text).join("\n\n");
}

function statusOf({ status }: RunSummary) {
  if (status === "completed") return status;
  return status === "failed" || status === "needs_attention" || status === "stopped" ? "blocked" : "active";
}

export async function describeTask(api: Api, task: RunSummary) {
  const run = task.id;
  const [phase, documents, events, { entries }] = await Promise.all([
    readPhase(api, run),
    findDocuments(api, run),
    api.workflow.events.query({ run }),
    api.run.activity.query({ run, limit: 1 }),
  ]);
  const { ticked = 0, total = 0, currentSection = null } = documents.find(({ name }) => name === "PROGRESS.md") ?? {};
  const inOtherPhase = events.findIndex(({ step }) => step !== phase);
  return {
    summary: {
      name: task.name,
      run,
      phase,
      status: statusOf(task),
      reason: task.reason,
      phaseIteration: inOtherPhase < 0 ? events.length : inOtherPhase,
      totalIterations: task.iterations,
      progress: { checked: ticked, unchecked: total - ticked, total },
      engine: task.agent,
      model: task.model,
      createdAt: new Date(task.createdAt).toISOString(),
      lastModified: new Date(entries[0]?.at ?? task.createdAt).toISOString(),
    },
    details: { currentSection, documents: documents.map(({ name }) => name), historyLength: events.length },
  };
}
