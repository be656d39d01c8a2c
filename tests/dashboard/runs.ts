import { makeRepository, waitFor } from "../support";

/** What it does depends on the story's title. */
const AGENT = `
echo "Working on $RALPH_STORY_ID"
case "$RALPH_STORY_TITLE" in
  Hang*) sleep 600 ;;
  Delete*) rm tests/old.test.js ;;
  Break*) echo broken > broken.txt ;;
  Retry*) if [ -f broken.txt ]; then rm broken.txt; else echo broken > broken.txt; fi ;;
esac
echo done > "$RALPH_STORY_ID.txt"
echo "<promise>COMPLETE</promise>"
`;

export const SCRIPTED = { agentCommand: "sh agent.sh", checks: [{ command: "test ! -f broken.txt" }] };

export function prdText(name, titles) {
  const userStories = titles.map((title, index) => ({
    id: `US-${index + 1}`,
    title,
    acceptanceCriteria: ["Its file exists"],
  }));
  return JSON.stringify({ name, userStories });
}

export function scriptedRepository(files = {}) {
  return makeRepository({ "agent.sh": AGENT, "tests/old.test.js": "// An old test\n", ...files });
}

export async function addProject(server, name, files = {}) {
  const { id } = await server.api.project.add.mutate({ source: scriptedRepository(files), name });
  await server.api.settings.changeProject.mutate({ projectId: id, set: SCRIPTED });
  return id;
}

export function waitForStatus(server, run, status) {
  return waitFor(async () => {
    const detail = await server.api.run.get.query({ run });
    return detail.run.status === status && detail.run;
  });
}

/** Starts a run with one story for each title, and waits until it has the status. */
export async function runUntil(server, status, { projectId, name, titles, settings = {} }) {
  const prds = [{ path: "prd.json", text: prdText(name, titles) }];
  const { run } = await server.api.run.start.mutate({ projectId, name, prds, settings });
  return waitForStatus(server, run.id, status);
}
