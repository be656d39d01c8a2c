import { DONE, prdOf, watchRun } from "../engine/scenario";
import { git, waitFor, writeFiles } from "../support";

/** Keeps its prompt in a file named after the story, and resolves a conflict by keeping both sides. */
export const AGENT = `cat > "$RALPH_STORY_ID.txt"; rm -f broken; sed -i '/^[<=>]\\{7\\}/d' shared.md; ${DONE}`;
export const FILES = { "shared.md": "start\n", "prd.json": prdOf(["A"]) };

/** Starts a run with a pull request, on a branch of its own. */
export async function startPullRun(server, projectId, name, { settings = {}, stories = ["A"], ...rest } = {}) {
  const branch = `ralph/${name}`;
  const all = {
    agentCommand: AGENT,
    checks: [{ command: "test ! -e broken" }],
    sandbox: false,
    pullRequest: true,
    pullRequestPollMs: 1_000,
    ...settings,
  };
  const prds = [{ path: "prd.json", text: prdOf(stories) }];
  const started = await server.api.run.start.mutate({ projectId, branch, prds, settings: all, ...rest });
  return followPull(server, started.run);
}

export function followPull(server, { id, projectId, branch }) {
  const run = watchRun(server, { id, projectId });
  const pull = () => server.api.forge.pullRequest.query({ run: id });
  return {
    ...run,
    id,
    projectId,
    branch,
    pull,
    keys: async () => (await run.get()).stories.map(({ key }) => key),
    /** Waits until the story is done, the run has completed, and the forge has its head. */
    async settled(key) {
      let seen: unknown;
      async function isSettled() {
        const [{ run: summary, stories }, view] = [await run.get(), await pull()];
        seen = {
          reason: summary.reason,
          view,
          stories: stories.map(({ key, status, detail }) => [key, status, detail]),
        };
        const isDone = stories.some((story) => story.key === key && story.status === "done");
        const isThere = view.state === "open" && view.pushed === summary.head && !view.isDraft && !view.trouble;
        return isDone && summary.status === "completed" && isThere && view;
      }
      return waitFor(isSettled, { intervalMs: 200 }).catch((cause) => {
        throw new Error(`${key} did not reach the forge: ${JSON.stringify(seen)}`, { cause });
      });
    },
    file: (path) => run.hub("show", `refs/heads/${branch}:${path}`),
  };
}

/** A person's commit on a branch at the forge. */
export function pushAsPerson(checkout, branch, files) {
  git(checkout, "fetch", "origin", branch);
  git(checkout, "checkout", "--detach", "FETCH_HEAD");
  writeFiles(checkout, files);
  git(checkout, "add", "--all");
  git(checkout, "commit", "--message=By a person");
  git(checkout, "push", "origin", `HEAD:refs/heads/${branch}`);
  return git(checkout, "rev-parse", "HEAD");
}
