// Makes what a change needs to be there, outside the timing.

import { makeRepository } from "../../tests/support";
import { MEMBER } from "./models";
import { type Scene, unique } from "./scene";

export const workflowText = (name = unique()) => `version: 1
workflow_id: ${name}
title: Repeat
description: Repeats the request.
entrypoint: main
prompts:
  main: { title: Work, fallback-route: main, prompt: Work on it. }
`;
export const newEmail = () => `${unique()}@example.com`;
export const credentialInput = () =>
  ({ name: unique(), agent: "claude", kind: "api_key", value: `not-a-key-${unique()}` }) as const;
export const triggerInput = ({ projectId, prdId }: Scene) => ({
  projectId,
  name: unique(),
  schedule: null,
  request: { prds: [{ prdId }] },
});
/** It names one project and one topic that nothing here raises, so nothing is ever sent to it. */
export const channelInput = ({ server, projectId }: Scene) => ({
  name: unique(),
  kind: "webhook" as const,
  address: `${server.url}/nowhere`,
  projectIds: [projectId],
  topics: ["budget" as const],
});
export const OTHER_PERSON = MEMBER.email.replace("member", "person1");

export async function newChannel(scene: Scene) {
  await scene.server.api.notify.allowPrivate.mutate({ hosts: [new URL(scene.server.url).host] });
  const input = channelInput(scene);
  return { ...(await scene.api.notify.add.mutate(input)), name: input.name };
}

export async function newTrigger(scene: Scene) {
  const { prdId } = await newPrd(scene);
  const input = triggerInput({ ...scene, prdId });
  const { id } = await scene.api.trigger.save.mutate(input);
  return { id, projectId: scene.projectId, name: input.name };
}

export async function newWorkerToken({ api }: Scene) {
  const name = unique();
  await api.workerToken.create.mutate({ name });
  return name;
}

export async function newWorkflow({ api, projectId }: Scene, where: { projectId?: string } = { projectId }) {
  const name = unique();
  await api.workflow.save.mutate({ ...where, text: workflowText(name) });
  return name;
}

/** With a story that has been skipped. */
export async function newRunWithSkip({ api, newRun }: Scene) {
  const target = { run: await newRun(), story: "US-1" };
  await api.story.skip.mutate(target);
  return target;
}

export const newPrd = (scene: Scene) => scene.api.prd.import.mutate({ projectId: scene.projectId, ...scene.newPrd() });
export const newCredential = ({ api }: Scene) => api.credential.add.mutate(credentialInput());
export const newProject = ({ api }: Scene) => api.project.add.mutate({ source: makeRepository(), name: unique() });
export const workerOf = async ({ api }: Scene) => (await api.worker.list.query())[0]?.id ?? "";
