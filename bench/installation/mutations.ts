import { hostname } from "node:os";
import { makeRepository } from "../../tests/support";
import { OTHER_TOOL } from "./queries";
import { each, type Inputs, type Scene, unique } from "./scene";
import * as things from "./things";

const names = (text: string) => text.split(/\s+/);

export const UNTIMED_MUTATIONS = {
  "it uses up an agent's iteration, or needs a worker": names(`conversation.answer story.approve story.reject
    story.takeover story.handback writing.accept network.allow credential.assignLogin worker.remove preview.run`),
  "it needs a forge, a tracker, a sign-in provider or a receiver":
    names(`project.setCredential forge.connect forge.disconnect
    forge.renewSecret forge.refresh tracker.refresh tracker.setStartLabel tracker.checkStartLabel sso.save sso.remove
    account.disconnectProvider notify.test push.subscribe push.choose push.test delivery.retry delivery.retryOwn`),
  "it is limited to a few attempts, or ends the caller's own access": names(`account.changePassword
    account.signBrowserOut token.describeLogin token.approveLogin token.succeed token.revokeCurrent`),
  "it needs an agent's own program": names("sample.start"),
};

const limits = () => ({ maxIterations: 100 + Math.floor(Math.random() * 900) });
const template = () => `Pass {{storyChecks}}. ${unique()}`;
const inProject = (more: () => object) => (scene: Scene) => ({ projectId: scene.projectId, ...more() });
const inNewRun = (more: object) => async (scene: Scene) => ({ run: await scene.newRun(), ...more });
const variable = () => ({ name: unique().toUpperCase(), value: "north", isSecret: false });
const file = () => ({ path: `${unique()}.env`, base64: btoa("A=1") });

async function newWorkflowRun({ api, projectId }: Scene, name: string) {
  const workflow = { name, request: "Describe the shop" };
  return (await api.run.start.mutate({ projectId, workflow, name: unique(), paused: true })).run.id;
}

export const MUTATIONS: Inputs = {
  ...each("home.visit system.wake", () => undefined),
  ...each("project.findPrds project.shell moveIn.decline", ({ projectId }) => ({ projectId })),
  ...each("run.plan run.start", ({ projectId, newPrd }) => ({ projectId, prds: [newPrd()], paused: true })),
  ...each("run.pause run.stop run.resume", inNewRun({})),
  ...each("story.skip story.markDone", inNewRun({ story: "US-1" })),
  ...each("prd.preview prd.import", ({ projectId, newPrd }) => ({ projectId, ...newPrd() })),
  ...each("settings.changeServer settings.changeOwn", () => ({ set: limits() })),
  ...each("people.issueReset people.signOut", () => ({ email: things.OTHER_PERSON })),
  ...each("credential.remove credential.retry", async (scene) => ({ id: (await things.newCredential(scene)).id })),
  ...each("trigger.fire trigger.remove", things.newTrigger),
  ...each("worker.drain worker.pause worker.resume", async (scene) => ({ worker: await things.workerOf(scene) })),
  ...each("workerToken.rotate workerToken.revoke", async (scene) => ({ token: await things.newWorkerToken(scene) })),
  "credential.add": things.credentialInput,
  "credential.edit": async (scene) => ({ id: (await things.newCredential(scene)).id, name: unique() }),
  "home.dismiss": ({ run }) => ({ run }),
  "learning.add": inProject(() => ({ text: unique() })),
  "learning.edit": ({ learningId }) => ({ id: learningId, text: unique() }),
  async "learning.remove"({ api, projectId }) {
    await api.learning.add.mutate({ projectId, text: unique() });
    return { id: (await api.learning.list.query({ projectId })).learnings[0]?.id };
  },
  "member.set": inProject(() => ({ email: things.OTHER_PERSON, role: "viewer" })),
  "money.setBudget": inProject(() => ({ limitUsd: 100_000 + limits().maxIterations })),
  "money.setPrice": () => ({ model: unique(), prices: { fresh: 3, cacheRead: 0.3, cacheWrite: 4, output: 15 } }),
  async "moveIn.accept"(scene) {
    const input = { projectId: (await things.newProject(scene)).id, checkout: OTHER_TOOL };
    return { ...input, digest: (await scene.api.moveIn.preview.query(input)).digest };
  },
  "moveIn.acceptOwn": () => ({ folders: { paths: [], files: [] } }),
  "notify.allowPrivate": ({ server }) => ({ hosts: [new URL(server.url).host] }),
  "notify.add": things.channelInput,
  "notify.edit": async (scene) => ({ id: (await things.newChannel(scene)).id, name: unique(), topics: ["budget"] }),
  "notify.remove": async (scene) => ({ id: (await things.newChannel(scene)).id }),
  "notify.setMail": () => ({ mail: null }),
  "people.invite": () => ({ email: things.newEmail() }),
  "people.update": () => ({ email: things.OTHER_PERSON, canCreateProjects: Math.random() < 0.5 }),
  async "people.withdrawInvitation"({ api }) {
    const input = { email: things.newEmail() };
    return api.people.invite.mutate(input).then(() => input);
  },
  async "prd.edit"({ api, prdId }) {
    const { version } = await api.prd.get.query({ prdId });
    return { prdId, baseVersion: version, changes: [{ type: "update", id: "US-1", fields: { notes: unique() } }] };
  },
  "prd.remove": async (scene) => ({ prdId: (await things.newPrd(scene)).prdId }),
  async "prd.updateRun"({ api, newRun }) {
    const run = await newRun();
    return { run, prdId: (await api.run.get.query({ run })).prds[0]?.prdId };
  },
  "profile.assign": inNewRun({ to: "story", name: "US-1", profile: null }),
  "profile.save": () => ({ name: unique(), agent: "claude" }),
  "profile.remove": async ({ api }) => ({
    id: (await api.profile.save.mutate({ name: unique(), agent: "claude" })).id,
  }),
  "project.add": () => ({ source: makeRepository() }),
  "project.archive": async (scene) => ({ projectId: (await things.newProject(scene)).id, isArchived: true }),
  "project.delete": (scene) => things.newProject(scene).then(({ id, name }) => ({ projectId: id, name })),
  "project.ensure": () => ({ name: unique(), path: `/${unique()}`, host: hostname(), defaultBranch: "main" }),
  "project.rename": async (scene) => ({ projectId: (await things.newProject(scene)).id, name: unique() }),
  "project.setSource": async (scene) => ({ projectId: (await things.newProject(scene)).id, source: makeRepository() }),
  "project.setFile": inProject(file),
  async "project.removeFile"({ api, projectId }) {
    const input = { projectId, ...file() };
    return api.project.setFile.mutate(input).then(() => input);
  },
  "project.startTest": ({ projectId }) => ({ projectId }),
  "push.unsubscribe": ({ server }) => ({ endpoint: `${server.url.replace("http", "https")}/nowhere` }),
  "retention.set": () => ({ completedDays: 1_000 + limits().maxIterations }),
  "run.adjust": inNewRun({ settings: limits() }),
  "run.followUp": inNewRun({ text: "Also add a test" }),
  "run.restart": ({ jobId }) => ({ jobId }),
  "settings.acceptFile": inProject(() => ({ text: `maxIterations: ${limits().maxIterations}\n` })),
  "settings.changeProject": inProject(() => ({ set: limits() })),
  "steering.add": inNewRun({ text: "Keep it short" }),
  async "steering.withdraw"({ api, newRun }) {
    const run = await newRun();
    await api.steering.add.mutate({ run, text: "Keep it short" });
    return { run, id: 1 };
  },
  "story.retry": things.newRunWithSkip,
  async "story.revert"({ api, draw }) {
    for (let tries = 0; tries < 100; tries++) {
      const { run, stories } = await api.run.get.query({ run: draw("usual").run });
      if (run.status === "completed") return { run: run.id, story: stories.at(-1)?.key };
    }
    throw new Error("Every run has had a story reverted. Seed the installations anew.");
  },
  "template.preview": ({ projectId, prdId }) => ({ projectId, prdId }),
  "template.saveForProject": inProject(() => ({ text: template() })),
  "template.saveForServer": () => ({ text: template() }),
  "token.create": () => ({ name: unique(), scope: "read", days: 1 }),
  "token.revoke": async ({ api }) => ({
    tokenId: (await api.token.create.mutate({ name: unique(), scope: "read", days: 1 })).id,
  }),
  "trigger.save": things.triggerInput,
  "trigger.pause": async (scene) => ({ ...(await things.newTrigger(scene)), isPaused: true }),
  "variable.set": inProject(variable),
  async "variable.remove"({ api, projectId }) {
    const input = { projectId, ...variable() };
    return api.variable.set.mutate(input).then(() => input);
  },
  "workerToken.create": () => ({ name: unique() }),
  "workerToken.limit": async (scene) => ({ token: await things.newWorkerToken(scene), projects: [scene.projectId] }),
  "workflow.applyChecklists": async (scene) => ({ run: await newWorkflowRun(scene, "phases"), names: ["static"] }),
  "workflow.check": () => ({ text: things.workflowText() }),
  "workflow.save": inProject(() => ({ text: things.workflowText() })),
  "workflow.remove": async (scene) => ({ projectId: scene.projectId, name: await things.newWorkflow(scene) }),
  "workflow.setStep": async (scene) => ({ run: await newWorkflowRun(scene, "bare"), step: "main" }),
  "writing.start": inProject(() => ({ idea: "Greet people" })),
  "writing.propose": async (scene) => ({ prdId: (await things.newPrd(scene)).prdId }),
  "writing.discard": async ({ api, projectId }) => ({
    run: (await api.writing.start.mutate({ projectId, idea: "Greet people" })).run.id,
  }),
};
