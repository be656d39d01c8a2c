import { z } from "zod";
import { RUN_STATUSES } from "@/core/statuses";
import type { RunDetail, RunSummary } from "@/protocol/views";
import { readOutput } from "./output";
import { defineTool, findOrigin, findProjectId, inProject } from "./tool";

const ofRun = z.object({ run: z.string().describe("A run's id or name") });
const story = z.string().describe("A story's id");

function summarise({ id, name, projectName, status, reason, branch, iterations, costUsd, storyCounts }: RunSummary) {
  return { id, name, project: projectName, status, reason, branch, iterations, costUsd, storyCounts };
}

function describe({ run, stories, notices }: RunDetail) {
  return {
    ...summarise(run),
    notices,
    stories: stories.map(({ key, title, status, detail, hold, iterations, commit, proof }) => ({
      ...{ id: key, title, status, detail, hold },
      ...{ iterations, commit, proof },
    })),
  };
}

export const runTools = {
  ralph_list_projects: defineTool({
    description: "List the projects.",
    input: z.object({}),
    isReadOnly: true,
    run: async ({ api }) => ({
      projects: (await api.project.list.query()).map(({ id, name, defaultBranch }) => ({ id, name, defaultBranch })),
    }),
  }),
  ralph_list_prds: defineTool({
    description: "List a project's stored PRDs.",
    input: inProject,
    isReadOnly: true,
    run: async (place, { project }) => ({
      prds: await place.api.prd.list.query({ projectId: await findProjectId(place, project) }),
    }),
  }),
  ralph_get_prd: defineTool({
    description: "Read a stored PRD's text, with its version.",
    input: z.object({ prdId: z.string() }),
    isReadOnly: true,
    async run({ api }, input) {
      const { prdId, name, path, version, text } = await api.prd.get.query(input);
      return { prdId, name, path, version, text };
    },
  }),
  ralph_save_prd: defineTool({
    description: "Store a PRD in JSON or Markdown. Saving it again updates its stories by id, and keeps the history.",
    input: inProject.extend({
      path: z.string().describe("Its place in the repository, such as prd.json"),
      text: z.string(),
      baseVersion: z.number().int().optional().describe("The version that you edited, so that no later one is lost"),
    }),
    async run(place, { project, ...file }) {
      const { projectId } = await findOrigin(place, project);
      return place.api.prd.import.mutate({ projectId, ...file });
    },
  }),
  ralph_start_run: defineTool({
    description: "Start a run of a stored PRD, of a committed PRD file, or of a workflow. It spends money.",
    input: inProject.extend({
      prdId: z.string().optional(),
      prdPath: z.string().optional(),
      workflow: z.string().optional(),
      request: z.string().optional().describe("For a workflow"),
      name: z.string().optional(),
      agent: z.string().optional(),
      model: z.string().optional(),
      parallel: z.number().int().optional(),
      maxCostUsd: z.number().optional(),
    }),
    async run(place, { project, prdId, prdPath, workflow, request, name, ...settings }) {
      const prds = [...(prdId ? [{ prdId }] : []), ...(prdPath ? [{ path: prdPath }] : [])];
      const input = { prds, name, settings, workflow: workflow ? { name: workflow, request } : undefined };
      return describe(await place.api.run.start.mutate({ ...(await findOrigin(place, project)), ...input }));
    },
  }),
  ralph_list_runs: defineTool({
    description: "List the latest runs of all projects, newest first.",
    input: z.object({ statuses: z.array(z.enum(RUN_STATUSES)).optional(), search: z.string().optional() }),
    isReadOnly: true,
    run: async ({ api }, input) => ({ runs: (await api.run.list.query({ ...input, limit: 30 })).runs.map(summarise) }),
  }),
  ralph_get_run: defineTool({
    description: "Show a run and its stories. A story's hold has the question or the change that waits for a person.",
    input: ofRun,
    isReadOnly: true,
    run: async ({ api }, input) => describe(await api.run.get.query(input)),
  }),
  ralph_control_run: defineTool({
    description: "Pause or resume a run, stop it after its current iterations, or abort it. Its work is kept.",
    input: ofRun.extend({ action: z.enum(["pause", "resume", "stop", "abort"]) }),
    async run({ api }, { run, action }) {
      if (action === "pause" || action === "resume") return summarise(await api.run[action].mutate({ run }));
      return summarise(await api.run.stop.mutate({ run, force: action === "abort" }));
    },
  }),
  ralph_steer_run: defineTool({
    description: "Send a note to the agents of a run or of one story, for the next iteration or interrupting now.",
    input: ofRun.extend({ text: z.string(), story: story.optional(), interrupt: z.boolean().optional() }),
    run: async ({ api }, input) => summarise(await api.steering.add.mutate(input)),
  }),
  ralph_read_output: defineTool({
    description: "Read the end of the output of a run's latest jobs: what its agents said and did, and its checks.",
    input: ofRun.extend({ story: story.optional(), jobs: z.number().int().min(1).max(10).default(2) }),
    isReadOnly: true,
    run: ({ api }, { jobs, ...input }) => readOutput(api, input, jobs),
  }),
  ralph_answer_question: defineTool({
    description: "Answer the question that a story's agent has asked, which lets the story go on.",
    input: ofRun.extend({ story, text: z.string() }),
    run: async ({ api }, input) => summarise(await api.conversation.answer.mutate(input)),
  }),
};
