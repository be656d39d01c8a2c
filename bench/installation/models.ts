// The real runs and changes that an installation is multiplied from.
import { DONE, prdOf, WORK, watchRun } from "../../tests/engine/scenario";
import { ADMIN, connectTo, createAdmin, signIn, type TestServer } from "../../tests/support";

export const MEMBER = { ...ADMIN, name: "Member", email: "member@example.com" };
/** Stands in every title and text, where each copy puts a topic of its own. */
const TOPIC = "TOPIC";

const storiesOf = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    id: `US-${index + 1}`,
    title: `Build part ${index + 1} of the ${TOPIC}`,
    description: `As a customer I want the ${TOPIC} to remember my choices, so that I need not enter them again.`,
    dependsOn: index % 3 === 2 ? [`US-${index}`] : [],
  }));

export const FILES = {
  "README.md": "# Shop\n",
  "src/index.js": "export const shop = {};\n",
  ...Object.fromEntries([3, 9, 32].map((count) => [`prd-${count}.json`, prdOf(storiesOf(count))])),
};

/** US-2 needs a second attempt. */
const AGENT = `seq -f 'Line %.0f of what the agent says' 40
  if [ "$RALPH_STORY_ID" = US-2 ] && [ ! -e tried ]; then touch tried; else ${WORK}; fi`;
const SETTINGS = { agentCommand: AGENT, checks: [{ command: "test -e README.md" }], parallel: 4 };

const ofPrd = (stories: number, settings = {}) => ({
  prds: [{ path: `prd-${stories}.json` }],
  settings: { ...SETTINGS, ...settings },
});

/** With the share of each among the runs that have ended. Together they average just over ten iterations. */
const KINDS = {
  short: { share: 0.33, request: ofPrd(3) },
  usual: { share: 0.35, request: ofPrd(9) },
  long: { share: 0.16, request: ofPrd(32) },
  failing: { share: 0.07, request: ofPrd(3, { agentCommand: "echo 'I cannot find it'" }) },
  stopped: { share: 0.05, request: ofPrd(9, { maxIterations: 5 }) },
  workflow: {
    share: 0.03,
    request: {
      workflow: { name: "bare", request: `Describe the ${TOPIC}` },
      settings: { ...SETTINGS, agentCommand: `echo '# Notes' > NOTES.md; ${DONE}` },
    },
  },
  paused: { share: 0, request: { ...ofPrd(9), paused: true } },
};

export interface Model {
  kind: string;
  id: string;
  share: number;
}

async function makeHistory(server: TestServer, projectId: string): Promise<void> {
  await createAdmin(server);
  const { link } = await server.api.people.invite.mutate({ email: MEMBER.email });
  const body = JSON.stringify({ ...MEMBER, token: new URL(link).searchParams.get("token") });
  await fetch(`${server.url}/api/link/redeem`, { method: "POST", body });
  const api = connectTo(server.url, { cookie: (await signIn(server.url)).cookie });
  await api.learning.add.mutate({ projectId, text: `The tests of the ${TOPIC} need a running database.` });
  await api.variable.set.mutate({ projectId, name: "REGION", value: "north", isSecret: false });
  await api.settings.changeProject.mutate({ projectId, set: SETTINGS });
  await api.token.create.mutate({ name: `Script for the ${TOPIC}`, scope: "read", days: 30 });
  const { prdId, version } = await api.prd.import.mutate({ projectId, path: "draft.json", text: prdOf(storiesOf(3)) });
  const changes = [{ type: "update", id: "US-1", fields: { notes: `Ask about the ${TOPIC}` } } as const];
  await api.prd.edit.mutate({ prdId, baseVersion: version, changes });
}

export async function makeModels(server: TestServer, source: string): Promise<Model[]> {
  const { api } = server;
  const { id: projectId } = await api.project.add.mutate({ source, name: "shop" });
  await makeHistory(server, projectId);
  const models = [];
  for (const [kind, { share, request }] of Object.entries(KINDS)) {
    const { run } = await api.run.start.mutate({ projectId, name: kind, branch: `ralph/${kind}`, ...request });
    await watchRun(server, run).rest();
    if (kind === "failing") await api.run.stop.mutate({ run: run.id });
    models.push({ kind, id: run.id, share });
  }
  const settings = { agentCommand: "echo '<question>For whom is it?</question>'" };
  const { run } = await api.writing.start.mutate({ projectId, idea: `Improve the ${TOPIC}`, settings });
  await watchRun(server, run).rest();
  await api.writing.discard.mutate({ run: run.id });
  return [...models, { kind: "chat", id: run.id, share: 0.01 }];
}
