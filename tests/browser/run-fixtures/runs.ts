import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { makeRepository, startServer, temporaryFolder, waitFor, writeFiles } from "../../support";

import { startListener } from "../../worker/listeners";

export const DONE = "<promise>COMPLETE</promise>";

function dummyKey(value = "an-accepted-dummy-key") {
  return [{ name: "ANTHROPIC_API_KEY", value, isSecret: true }];
}

/** A key that a provider on loopback answers with `status`. It accepts any other. */
export async function keyAnsweredWith(status) {
  const key = "a-troubled-dummy-key";
  const { url } = await startListener((request, response) =>
    response.writeHead(request.headers["x-api-key"] === key ? status : 200).end(),
  );
  const plain = Object.entries({ ANTHROPIC_BASE_URL: url, ASK_PROVIDER: "1" });
  return [...dummyKey(key), ...plain.map(([name, value]) => ({ name, value, isSecret: false }))];
}

/** A server on which `claude` is scripted-claude.mjs. */
export function startScriptedServer(slots = 4) {
  const folder = temporaryFolder("agent");
  writeFiles(folder, { claude: readFileSync(new URL("scripted-claude.mjs", import.meta.url), "utf8") });
  return startServer({ slots, env: { PATH: `${folder}${delimiter}${process.env.PATH}` } });
}

export function prdOf(name, stories) {
  return JSON.stringify({ name, userStories: stories.map((story) => ({ passes: false, ...story })) }, null, 2);
}

/** Starts a run on a new repository. With `script` the agent is the scripted Claude, else `settings` names a command. */
export async function startRun(server, { name = "demo", stories, prds, files, script, settings, ...rest }) {
  const prdFiles = prds ?? { "prd.json": prdOf(name, stories) };
  const repository = makeRepository({
    ...prdFiles,
    ...(script && { "script.json": JSON.stringify(script) }),
    ...files,
  });
  const project = await server.api.project.add.mutate({ source: repository, name: "storefront" });
  const { run } = await server.api.run.start.mutate({
    projectId: project.id,
    name,
    prds: Object.keys(prdFiles).map((path) => ({ path })),
    settings: { checks: [{ command: "true" }], ...(script && { agent: "claude" }), ...settings },
    variables: script ? dummyKey() : [],
    ...rest,
  });
  const read = () => server.api.run.get.query({ run: run.id });
  const jobs = (story) => server.api.run.jobs.query({ run: run.id, story });
  return {
    id: run.id,
    path: `/runs/${run.id}`,
    repository,
    read,
    jobs,
    reaches: (status, timeoutMs) =>
      waitFor(
        async () => {
          const detail = await read();
          return detail.run.status === status && detail;
        },
        { timeoutMs },
      ),
    /** The id of a story's first iteration, once that has started. */
    firstIteration: (story) => waitFor(async () => (await jobs(story)).find((job) => job.iteration)?.id),
    abort: () => server.api.run.stop.mutate({ run: run.id, force: true }),
  };
}
