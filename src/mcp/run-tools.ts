import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { isAtRest, RUN_STATUSES } from "@/core/statuses";
import { describe, summarise } from "./describe-run";
import { readOutput } from "./output";
import { defineTool, findOrigin, findProjectId, inProject, ofRun, story } from "./tool";

const POLL_MS = 1_000;
/** Clients give up on a call after a minute. */
const MAX_WAIT_SECONDS = 50;

const limits = { maxIterations: z.number().int().optional(), maxCostUsd: z.number().optional() };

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
    description: "Start a run of a PRD file, of a stored PRD, or of a workflow. It spends money.",
    input: inProject.extend({
      prdId: z.string().optional(),
      prdPath: z
        .string()
        .optional()
        .describe("On stdio it is read from disk, and found if left out; else it must be committed"),
      workflow: z.string().optional(),
      request: z.string().optional().describe("For a workflow"),
      name: z.string().optional(),
      agent: z.string().optional(),
      model: z.string().optional(),
      parallel: z.number().int().optional(),
      setup: z.string().optional().describe("The command that prepares a workspace. Left out: the project's"),
      checks: z.array(z.string()).optional().describe("Commands that each story must pass. Left out: the project's"),
      ...limits,
    }),
    async run(place, { project, prdId, prdPath, workflow, request, name, checks, ...chosen }) {
      const checkout = project === undefined ? place.checkout : undefined;
      const fromDisk = prdPath || !(prdId || workflow) ? await checkout?.readPrd(prdPath) : undefined;
      const prds = [...(prdId ? [{ prdId }] : []), ...(fromDisk ? [fromDisk] : prdPath ? [{ path: prdPath }] : [])];
      const settings = { ...chosen, checks: checks?.map((command) => ({ command })) };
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
    input: ofRun.extend({
      waitSeconds: z
        .number()
        .min(0)
        .max(MAX_WAIT_SECONDS)
        .default(0)
        .describe("First wait up to this long for it to end or to need a person"),
    }),
    isReadOnly: true,
    async run({ api }, { run, waitSeconds }) {
      const deadline = Date.now() + waitSeconds * 1_000;
      let detail = await api.run.get.query({ run });
      while (!isAtRest(detail.run.status) && Date.now() < deadline) {
        await sleep(POLL_MS);
        detail = await api.run.get.query({ run: detail.run.id });
      }
      return describe(detail);
    },
  }),
  ralph_control_run: defineTool({
    description:
      "Pause or resume a run, stop it after its current iterations, or abort it. Its work is kept. A resume may raise the limits.",
    input: ofRun.extend({ action: z.enum(["pause", "resume", "stop", "abort"]), ...limits }),
    async run({ api }, { run, action, ...settings }) {
      if (action === "pause") return summarise(await api.run.pause.mutate({ run }));
      if (action === "resume") return summarise(await api.run.resume.mutate({ run, settings }));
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
  ralph_fetch_branch: defineTool({
    description: "Bring a run's branch into this repository, on stdio. No working file changes.",
    input: ofRun,
    async run({ api, checkout }, input) {
      const { run } = await api.run.get.query(input);
      if (checkout) return checkout.fetch(run);
      throw new UserError("bad_input", `This needs a checkout. In one, run: ralph-fleet fetch ${run.id}`);
    },
  }),
};
