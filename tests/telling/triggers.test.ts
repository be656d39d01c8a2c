import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkSchedule, nextTime } from "@/core/schedule";
import { findStarter } from "@/server/trigger/start";
import { addPerson, addToken, redeem } from "../access/team";
import { prdOf, WORK, watchRun } from "../engine/scenario";
import { createAdmin, makeRepository, requireProgram, startServer, waitFor } from "../support";

describe("a schedule", () => {
  test("keeps to its zone's clock when summer time begins", () => {
    const next = (after) => nextTime({ cron: "0 9 * * *", timeZone: "Europe/Berlin" }, Date.parse(after));
    expect(next("2027-03-27T00:00Z")).toBe(Date.parse("2027-03-27T08:00Z"));
    expect(next("2027-03-28T00:00Z")).toBe(Date.parse("2027-03-28T07:00Z"));
  });

  test.each([
    ["", "UTC", "minute, hour"],
    ["0 2", "UTC", "minute, hour"],
    ["0 25 * * *", "UTC", "25"],
    ["0 0 31 2 *", "UTC", "not a schedule"],
    ["* * * * * *", "UTC", "once a minute"],
    ["H 2 * * *", "UTC", "instead of H"],
    ["@daily", "Mars/Olympus", "not a time zone"],
  ])("refuses %j in %s", (cron, timeZone, why) => {
    expect(() => checkSchedule({ cron, timeZone }, 0)).toThrow(why);
  });
});

test("an admin's trigger acts as a maintainer of its project, and no more", async () => {
  const admin = { id: "u", name: "Admin", isAdmin: true, canCreateProjects: true, memberships: [] };
  const db = { user: { findFirst: async () => admin } };
  const starter = await findStarter({ db }, { projectId: "own", userId: "u", userName: "Admin", tokenId: null });
  expect(starter).toMatchObject({ isAdmin: false, canCreateProjects: false, roles: { own: "maintainer" } });
});

describe.skipIf(!requireProgram("bwrap"))("triggers", () => {
  let [server, member] = [];
  const request = { prds: [{ path: "prd.json" }] };
  const inSeconds = (seconds) => ({
    cron: `${new Date(Date.now() + seconds * 1000).getUTCSeconds()} * * * * *`,
    timeZone: "UTC",
  });
  const runsOf = async (projectId) => (await server.api.run.list.query({ projectId })).runs;
  const settled = (projectId, count) =>
    waitFor(
      async () => {
        const log = await server.api.delivery.list.query({ projectId });
        return log.length >= count && log.every(({ status }) => status !== "due") && log;
      },
      { timeoutMs: 100_000 },
    );

  async function addProject(agentCommand = WORK) {
    const source = makeRepository({ "prd.json": prdOf(["A"]) });
    const { id: projectId } = await server.api.project.add.mutate({ source });
    await server.api.settings.changeProject.mutate({ projectId, set: { agentCommand } });
    await server.api.member.set.mutate({ projectId, email: member.email, role: "member" });
    return projectId;
  }

  async function call({ id, secret }, messageId, body = "", at = new Date()) {
    const headers = {
      "webhook-id": messageId,
      "webhook-timestamp": String(Math.floor(at.getTime() / 1000)),
      "webhook-signature": new Webhook(secret).sign(messageId, at, body),
    };
    return (await fetch(`${server.url}/api/hooks/start/${id}`, { method: "POST", headers, body })).status;
  }

  beforeAll(async () => {
    server = await startServer();
    await createAdmin(server);
    member = await addPerson(server, "member");
  });
  afterAll(() => server?.stop());

  test("a schedule starts a run as its maker, skips while that goes, and stops with their rights", async () => {
    const projectId = await addProject("sleep 600");
    const draft = { projectId, name: "Nightly", request };
    const { id } = await member.api.trigger.save.mutate({ ...draft, schedule: { cron: "@yearly", timeZone: "UTC" } });
    await member.api.trigger.save.mutate({ ...draft, id, schedule: inSeconds(4) });
    const [{ runId, detail }] = await settled(projectId, 1);
    expect(detail).toBe("Started demo.");
    expect((await server.api.run.get.query({ run: runId })).run.startedBy).toBe("member");

    await member.api.trigger.fire.mutate({ projectId, id });
    expect((await settled(projectId, 2))[0].detail).toBe("Skipped: the last run, demo, has not ended.");
    await server.api.member.set.mutate({ projectId, email: member.email, role: "viewer" });
    await server.api.trigger.fire.mutate({ projectId, id });
    expect((await settled(projectId, 3))[0]).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("may no longer"),
    });
    expect(await runsOf(projectId)).toHaveLength(1);
    await server.api.trigger.remove.mutate({ projectId, id });
  });

  test("a webhook needs a fresh signature, and a replay starts nothing", async () => {
    const projectId = await addProject();
    const hook = await member.api.trigger.save.mutate({ projectId, name: "CI", schedule: null, request });
    expect(await call({ ...hook, secret: `whsec_${btoa("another")}` }, "one")).toBe(401);
    expect(await call(hook, "one", "", new Date(Date.now() - 600_000))).toBe(401);
    expect(await Promise.all([call(hook, "one"), call(hook, "one")])).toEqual([200, 200]);
    const [{ runId }] = await settled(projectId, 1);
    expect((await watchRun(server, { id: runId, projectId }).rest()).run.status).toBe("completed");
    expect(await call(hook, "one")).toBe(200);
    expect(await call(hook, "two")).toBe(200);
    expect((await settled(projectId, 2)).map(({ detail }) => detail)).toEqual([
      "Skipped: every story is done.",
      "Started demo.",
    ]);

    // The old secret would start runs as the new owner.
    const taken = await server.api.trigger.save.mutate({ projectId, id: hook.id, name: "CI", schedule: null, request });
    expect([await call(hook, "three"), await call(taken, "two")]).toEqual([401, 200]);
    await expect(member.api.trigger.remove.mutate({ projectId, id: hook.id })).rejects.toThrow("maintainers");
  });

  test("without a PRD, each call is a run of its own, with the request that it brings", async () => {
    const projectId = await addProject();
    const workflow = { name: "bare", request: "Fix this." };
    const hook = await member.api.trigger.save.mutate({
      projectId,
      name: "Alerts",
      schedule: null,
      request: { workflow },
    });
    expect(await call(hook, "bad", "{")).toBe(400);
    for (const id of ["first", "second"]) await call(hook, id, JSON.stringify({ request: `The ${id} alert` }));
    const [{ runId }] = await settled(projectId, 2);
    expect(new Set((await runsOf(projectId)).map(({ branch }) => branch)).size).toBe(2);
    const [{ id: jobId }] = await waitFor(async () => {
      const jobs = (await server.api.run.jobs.query({ run: runId })).filter(({ iteration }) => iteration);
      return jobs.length > 0 && jobs;
    });
    await waitFor(async () =>
      JSON.stringify(await server.api.evidence.prompt.query({ jobId })).includes("Fix this.\\n\\nThe second alert"),
    );
  });

  test("a mistake is refused when it is saved, and so is a narrowed token", async () => {
    const draft = { projectId: await addProject(), name: "Typo", schedule: null };
    await expect(
      member.api.trigger.save.mutate({ ...draft, request: { prds: [{ path: "no.json" }] } }),
    ).rejects.toThrow("no.json");
    const { api } = await addToken(server, member, { scope: "run" });
    await expect(api.trigger.save.mutate({ ...draft, request })).rejects.toThrow('scope "full"');
  });

  test("what a token has set up ends with it", async () => {
    const draft = { projectId: await addProject(), name: "CI", schedule: null, request };
    const admin = await addPerson(server, "second-admin", { isAdmin: true });
    const { token, api } = await addToken(server, admin);
    const hook = await api.trigger.save.mutate(draft);
    const links = [
      await api.people.invite.mutate({ email: "new@example.com", isAdmin: true }),
      await api.people.issueReset.mutate({ email: member.email }),
    ];
    await api.notify.allowPrivate.mutate({ hosts: ["127.0.0.1:1"] });
    await api.notify.add.mutate({ kind: "webhook", address: "http://127.0.0.1:1/" });
    // As `login` does when a person signs in again.
    const next = await addToken(server, admin);
    await next.api.token.succeed.mutate({ earlier: token });
    await api.token.revokeCurrent.mutate();
    expect(await admin.api.notify.list.query()).toHaveLength(1);
    await admin.api.token.revoke.mutate({ tokenId: next.id });

    await call(hook, "late");
    expect(await settled(draft.projectId, 1)).toMatchObject([{ detail: expect.stringContaining("was revoked") }]);
    for (const { link } of links) expect((await redeem(server, link)).status).toBe(404);
    expect(await admin.api.notify.list.query()).toEqual([]);
    await admin.api.trigger.save.mutate({ ...draft, id: hook.id });
    expect(await call(hook, "with the old secret")).toBe(401);
  });

  test("a schedule from the command line outlives a restart", async () => {
    const projectId = await addProject();
    const flags = ["--project", projectId, "--prd", "prd.json", "--cron", inSeconds(4).cron, "--time-zone", "UTC"];
    expect(await server.cli(["trigger", "add", "Nightly", ...flags])).toMatchObject({ code: 0 });
    await server.stop();
    server = await startServer({ home: server.home });
    await settled(projectId, 1);
    expect(await runsOf(projectId)).toHaveLength(1);
    expect((await server.cli(["delivery", "list", "--project", projectId])).stdout).toContain("Started demo.");
  });
});
