import { spawnSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { prdOf } from "../engine/scenario";
import { requireProgram, startServer } from "../support";
import type { TestServer } from "../support/server";
import { addProject, runUntil, SCRIPTED, waitForStatus } from "./runs";

describe.skipIf(!requireProgram("bwrap"))("the dashboard's operations", () => {
  let server: TestServer;
  let api: TestServer["api"];
  const actionsOf = async (projectId) =>
    (await api.run.activity.query({ projectId })).entries.map(({ action }) => action);

  beforeAll(async () => {
    server = await startServer();
    api = server.api;
  });
  afterAll(() => server?.stop());

  test("changes to different settings do not undo each other, and an unset one is inherited again", async () => {
    const projectId = await addProject(server, "Settings");
    await Promise.all([
      api.settings.changeServer.mutate({ set: { model: "large", maxFailures: 4 } }),
      api.settings.changeServer.mutate({ set: { maxCostUsd: 20 } }),
      api.settings.changeProject.mutate({ projectId, set: { model: null, maxCostUsd: 5 } }),
      api.settings.changeProject.mutate({ projectId, set: { review: true } }),
    ]);
    await api.settings.changeProject.mutate({ projectId, unset: ["maxCostUsd"] });
    await api.settings.changeServer.mutate({ unset: ["maxFailures"] });
    expect(await api.settings.layers.query({ projectId })).toEqual({
      server: { model: "large", maxCostUsd: 20 },
      person: {},
      project: { ...SCRIPTED, model: null, review: true },
    });
    expect(await actionsOf(projectId)).toContain("project.configured");
    await api.settings.changeServer.mutate({ unset: ["model", "maxCostUsd"] });

    await expect(api.settings.changeProject.mutate({ projectId, set: { maxCostUsd: -1 } })).rejects.toThrow(
      "set.maxCostUsd",
    );
    await expect(api.settings.changeProject.mutate({ projectId: "none", set: {} })).rejects.toMatchObject({
      data: { code: "NOT_FOUND" },
    });
  });

  test("a secret reaches the agent, and is never shown, logged or stored in the clear", async () => {
    const projectId = await addProject(server, "Secrets");
    const secret = "correct-horse-battery-staple";
    await api.variable.set.mutate({ projectId, name: "DEPLOY_TOKEN", value: secret, isSecret: true });
    await api.variable.set.mutate({ projectId, name: "ANTHROPIC_API_KEY", value: "a-dummy-key", isSecret: false });
    await api.variable.set.mutate({ projectId, name: "REGION", value: "north", isSecret: false });
    expect(await api.variable.list.query({ projectId })).toMatchObject([
      { name: "ANTHROPIC_API_KEY", isSecret: true, value: null },
      { name: "DEPLOY_TOKEN", isSecret: true, value: null },
      { name: "REGION", isSecret: false, value: "north" },
    ]);

    const agentCommand = 'echo "$REGION $(printf %s "$DEPLOY_TOKEN" | wc -c) $DEPLOY_TOKEN"; sh agent.sh';
    const run = await runUntil(server, "completed", {
      projectId,
      name: "secrets",
      titles: ["Add"],
      settings: { agentCommand },
    });
    const job = (await api.run.jobs.query({ run: run.id })).find(({ kind }) => kind === "iteration");
    const { lines } = await api.log.lines.query({ jobId: job.id, from: 0, count: 100 });
    expect(lines.map(({ text }) => text).join("\n")).toMatch(/north +28 /);
    // The write-ahead log in the data folder holds whatever was stored.
    const isStored = (text) => spawnSync("grep", ["-rqF", "-D", "skip", text, server.home]).status === 0;
    expect([isStored("DEPLOY_TOKEN"), isStored(secret)]).toEqual([true, false]);

    await api.variable.remove.mutate({ projectId, name: "DEPLOY_TOKEN" });
    await expect(api.variable.remove.mutate({ projectId, name: "DEPLOY_TOKEN" })).rejects.toThrow("no variable");
    expect(await actionsOf(projectId)).toEqual(expect.arrayContaining(["variable.set", "variable.removed"]));
  });

  test("edits to the learnings reach the next prompt", async () => {
    const projectId = await addProject(server, "Learnings");
    for (const text of ["Prices are in euros.", "Tabs, not spaces."])
      await api.learning.add.mutate({ projectId, text });
    const { learnings } = await api.learning.list.query({ projectId });
    await api.learning.remove.mutate({ id: learnings[0].id });
    await api.learning.edit.mutate({ id: learnings[1].id, text: "Prices are in cents." });

    const run = await runUntil(server, "completed", {
      projectId,
      name: "learned",
      titles: ["Add"],
      settings: { agentCommand: "cat >&2; sh agent.sh" },
    });
    const job = (await api.run.jobs.query({ run: run.id })).find(({ kind }) => kind === "iteration");
    const prompt = JSON.stringify(await api.log.lines.query({ jobId: job.id, from: 0, count: 500 }));
    expect(prompt).toContain("Prices are in cents.");
    expect(prompt).not.toMatch(/euros|Tabs/);
    await expect(api.learning.edit.mutate({ id: learnings[0].id, text: "Late" })).rejects.toThrow("has been deleted");
  });

  test("learnings come in pages with no gap and no repeat", async () => {
    const projectId = await addProject(server, "Pages");
    const texts = Array.from({ length: 55 }, (_, index) => `Fact ${index}`);
    await Promise.all(texts.map((text) => api.learning.add.mutate({ projectId, text })));
    const first = await api.learning.list.query({ projectId });
    const second = await api.learning.list.query({ projectId, cursor: first.nextCursor });
    expect([...first.learnings, ...second.learnings].map(({ text }) => text).sort()).toEqual(texts.sort());
    expect(second.nextCursor).toBeNull();
  });

  test("insights count first tries, date by the viewer's clock, and never call an unknown cost zero", async () => {
    const projectId = await addProject(server, "Insights");
    const titles = ["Add", "Add more", "Retry once", "Break it"];
    const listed = async () => (await api.insights.projects.query()).find(({ id }) => id === projectId);
    const grouped = async () =>
      (await api.insights.summary.query({ days: 7, by: "project" })).groups.find(({ key }) => key === projectId);
    // From here on the server has the figures in memory, and must follow each change.
    expect([await listed(), await grouped()]).toMatchObject([{ runs: 0, lastRun: null }, undefined]);
    const run = await runUntil(server, "failed", {
      projectId,
      name: "figures",
      titles,
      settings: { maxStoryIterations: 2 },
    });
    const timeZone = "Pacific/Kiritimati";
    const { total, days, groups } = await api.insights.summary.query({
      days: 7,
      by: "project",
      focus: projectId,
      timeZone,
    });

    const figures = {
      costUsd: null,
      unpriced: 6,
      ...{ tokens: null, estimatedUsd: 0, subscriptionUsd: null, subscriptionIterations: 0 },
      landed: 3,
      unverified: 0,
      firstTryRate: 0.5,
      medianStoryMs: expect.any(Number),
    };
    expect(total).toEqual(figures);
    expect(groups).toContainEqual({ ...figures, key: projectId, label: "Insights" });
    expect(days).toHaveLength(7);
    expect(days.findLast(({ unpriced }) => unpriced > 0).day).toBe(
      new Date(run.endedAt).toLocaleDateString("sv", { timeZone }),
    );
    expect((await api.insights.summary.query({ days: 7, by: "model" })).groups).toMatchObject([
      { label: "Default of Custom command" },
    ]);
    expect((await api.home.overview.query()).lastDay.costUsd).toBeNull();

    expect(await listed()).toMatchObject({ runs: 1, unpriced: 6, lastRun: { name: "figures", status: "failed" } });
    const prds = [{ path: "later.json", text: prdOf(["A"]) }];
    const later = await api.run.start.mutate({ projectId, prds, paused: true, settings: { agentCommand: "true" } });
    expect(await listed()).toMatchObject({ runs: 2, lastRun: { status: "paused" } });
    await api.run.stop.mutate({ run: later.run.id });
    await api.project.delete.mutate({ projectId, name: "Insights" });
    expect(await grouped()).toBeUndefined();
  });

  test("a failed run needs a person until it is dismissed, and again when it fails anew", async () => {
    const projectId = await addProject(server, "Failures");
    const { id } = await runUntil(server, "failed", {
      projectId,
      name: "doomed",
      titles: ["Break it"],
      settings: { maxStoryIterations: 1 },
    });
    const onHome = async () => (await api.home.overview.query()).runs.find(({ run }) => run.id === id);
    expect(await onHome()).toMatchObject({ needsPerson: true, waiting: [{ key: "US-1", status: "failed" }] });

    await api.home.dismiss.mutate({ run: id });
    expect(await onHome()).toBeUndefined();

    await api.run.resume.mutate({ run: id });
    await waitForStatus(server, id, "failed");
    expect(await onHome()).toMatchObject({ needsPerson: true });
  });

  test("the sample lands five proven stories with one repair, also twice at a time", async () => {
    const started = await Promise.all([api.sample.start.mutate(), api.sample.start.mutate()]);
    for (const { id } of started) {
      await waitForStatus(server, id, "completed");
      const { stories } = await api.run.get.query({ run: id });
      expect(stories.map(({ proof, iterations }) => `${proof} ${iterations}`)).toEqual(
        [1, 1, 2, 1, 1].map((count) => `verified ${count}`),
      );
    }
    expect(started[0].projectId).toBe(started[1].projectId);
    const { learnings } = await api.learning.list.query({ projectId: started[0].projectId });
    expect(learnings[0].text).toContain("remainder");
  });
});
