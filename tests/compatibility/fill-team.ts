import { createECDH, randomBytes } from "node:crypto";
import { renameSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addPerson, addToken } from "../access/team";
import { prdOf, WORK } from "../engine/scenario";
import { makeRepository } from "../support";
import { yamlOf } from "../workflow/fixtures";

/** People and all that is set up around a project. Nothing here acts by itself in a later version's test. */
export async function fillTeam(server, projectId: string, receiverUrl: string) {
  const { api } = server;
  const member = await addPerson(server, "member", { roles: { [projectId]: "member" } });
  await addPerson(server, "viewer", { roles: { [projectId]: "viewer" } });
  await addToken(server, member, { scope: "read", days: 366, projectId });
  await api.people.invite.mutate({ email: "invited@example.com" });
  await api.people.issueReset.mutate({ email: "viewer@example.com" });
  await api.workerToken.create.mutate({ name: "builders", projects: [projectId] });
  const client = { clientId: "client", clientSecret: "a-client-secret", allowedGroups: ["example"] };
  await api.sso.save.mutate({ id: "github", kind: "github", label: "GitHub", ...client });

  // In no project, so that this device is never sent anything.
  const outsider = await addPerson(server, "outsider");
  const keys = {
    p256dh: createECDH("prime256v1").generateKeys("base64url"),
    auth: randomBytes(16).toString("base64url"),
  };
  await outsider.api.push.subscribe.mutate({ endpoint: "https://push.example.com/device", ...keys });

  await api.notify.allowPrivate.mutate({ hosts: [new URL(receiverUrl).host] });
  await api.notify.add.mutate({ name: "Failures", kind: "webhook", address: receiverUrl, topics: ["failed"] });

  const key = { name: "Team key", agent: "claude", kind: "api_key", value: "a-dummy-key-of-the-team" };
  const credential = await api.credential.add.mutate(key);
  await api.profile.save.mutate({ name: "strong", agent: "claude", credentialId: credential.id });
  await api.money.setPrice.mutate({
    model: "home-grown",
    prices: { fresh: 1, cacheRead: 0.1, cacheWrite: 2, output: 5 },
  });
  await api.money.setBudget.mutate({ projectId, limitUsd: 500 });

  await api.settings.changeServer.mutate({ set: { maxIterations: 40 } });
  await api.settings.changeProject.mutate({ projectId, set: { parallel: 1 } });
  await api.learning.add.mutate({ projectId, text: "Prices are in cents." });
  for (const prompt of ["Tidy up.", "Tidy up, and say what changed."]) {
    await api.workflow.save.mutate({ projectId, text: yamlOf({ tidy: ["tidy", prompt] }) });
  }

  await addTriggers(api);
  return { member: member.email };
}

/** In a project of their own: a trigger needs a repository that the server can fetch. */
async function addTriggers(api) {
  const source = join(tmpdir(), "site");
  renameSync(makeRepository({ "prd.json": prdOf(["A"]) }), source);
  const { id: projectId } = await api.project.add.mutate({ source });
  await api.settings.changeProject.mutate({ projectId, set: { agentCommand: WORK } });
  const trigger = { projectId, request: { prds: [{ path: "prd.json" }] } };
  const yearly = await api.trigger.save.mutate({
    ...trigger,
    name: "Yearly",
    schedule: { cron: "0 3 1 1 *", timeZone: "UTC" },
  });
  await api.trigger.pause.mutate({ projectId, id: yearly.id, isPaused: true });
  await api.trigger.save.mutate({ ...trigger, name: "On demand", schedule: null });
}
