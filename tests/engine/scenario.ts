import { isAtRest } from "@/core/statuses";
import { git, makeRepository, waitFor } from "../support";

export const DONE = "echo '<promise>COMPLETE</promise>'";
/** Writes a file named after the story, and claims to be done. */
export const WORK = `echo "$RALPH_STORY_ID" > "$RALPH_STORY_ID.txt"; ${DONE}`;

export function prdOf(stories, fields = {}) {
  const userStories = stories
    .map((story) => (typeof story === "string" ? { id: story } : story))
    .map((story) => ({ title: `Story ${story.id}`, acceptanceCriteria: ["Its file exists"], passes: false, ...story }));
  return `${JSON.stringify({ name: "Demo", branchName: "ralph/demo", ...fields, userStories }, null, 2)}\n`;
}

/** What a test does with a run that has started. */
export function watchRun({ api, home }, { id: run, projectId }) {
  const get = () => api.run.get.query({ run });
  const hub = (...args) => git(`${home}/hubs/${projectId}.git`, ...args);
  const story = async (key) => (await get()).stories.find((own) => own.key === key);
  const iterations = async (key) =>
    (await api.run.jobs.query({ run, story: key })).filter(({ iteration }) => iteration);
  const output = async (jobId) =>
    (await api.log.lines.query({ jobId, from: 0, count: 2_000 })).lines.map(({ text }) => text).join("\n");
  return {
    run,
    get,
    hub,
    story,
    iterations,
    rest: () => waitFor(async () => get().then((detail) => isAtRest(detail.run.status) && detail)),
    /** The output of a story's iterations, in order. */
    outputs: async (key) => Promise.all((await iterations(key)).map(({ id }) => output(id))),
    async printed(key, text) {
      await waitFor(async () => (await output((await iterations(key)).at(-1).id)).includes(text));
    },
    actions: async () =>
      (await api.run.activity.query({ run, limit: 1_000 })).entries.map(({ action }) => action).reverse(),
    /** The subjects of the commits that the run added, oldest first. */
    async subjects() {
      const { baseCommit, branch } = (await get()).run;
      return hub("log", "--reverse", "--format=%s", `${baseCommit}..refs/heads/${branch}`).split("\n").filter(Boolean);
    },
    file: (path) => hub("show", `refs/heads/ralph/demo:${path}`),
  };
}

/** Starts a run of a shell agent on a new repository, through the API. */
export async function startScenario(
  server,
  { stories, agent = WORK, checks = [], files = {}, settings = {}, ...rest },
) {
  const repository = makeRepository({ "prd.json": prdOf(stories), ...files });
  const project = await server.api.project.add.mutate({ source: repository });
  const all = {
    agentCommand: agent,
    checks: checks.map((check) => (check.command ? check : { command: check })),
    ...settings,
  };
  const input = { projectId: project.id, prds: [{ path: "prd.json" }], settings: all, ...rest };
  const { run } = await server.api.run.start.mutate(input);
  return { ...watchRun(server, run), repository, input };
}

export const statuses = ({ stories }) => Object.fromEntries(stories.map(({ key, status }) => [key, status]));
