import { afterAll, describe, expect, test } from "vitest";
import { prdOf, WORK } from "../engine/scenario";
import { makeRepository } from "../support";
import { startReceiver } from "../telling/receivers";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("triggers and notifications in the dashboard", async () => {
  const receiver = await startReceiver();
  afterAll(receiver.close);
  const app = shareDashboard({ timezoneId: "UTC" });
  const { button, choose, open, region } = app;
  const dialog = () => app.page.getByRole("dialog");
  const fill = (label, text) => dialog().getByLabel(label, { exact: true }).fill(text);
  async function audit() {
    for (const viewport of VIEWPORTS.toReversed()) {
      await app.page.setViewportSize(viewport);
      await auditPage(app.page);
    }
  }

  test("a channel is added and tested, and what failed is retried from the log", async () => {
    await open("/settings?tab=notifications");
    await button("Edit private addresses").click();
    await fill("Allowed hosts", `127.0.0.1:${receiver.port}`);
    await button("Save").click();
    await button("Add channel").click();
    await fill("Address", `${receiver.url}/slack`);
    await audit();
    await button("Save").click();

    receiver.answers.set("/slack", [404]);
    await region("Your channels").getByRole("button", { name: "Test" }).click();
    await see(region("Delivery log")).toContainText("answered 404");
    app.excuse(/status of 409/);
    receiver.answers.clear();
    await button("Retry now").click();
    await see(region("Delivery log")).toContainText("Done");
    expect(receiver.at("/slack")).toHaveLength(2);
    await audit();
  });

  test("a schedule is added and set off, and a webhook shows its secret", async () => {
    const { api } = app.server;
    const { id: projectId } = await api.project.add.mutate({ source: makeRepository({ "prd.json": prdOf(["A"]) }) });
    await api.settings.changeProject.mutate({ projectId, set: { agentCommand: WORK } });
    await open(`/projects/${projectId}?tab=automation`);
    await button("Add trigger").click();
    await fill("Name", "Nightly");
    await see(dialog()).toContainText("At 02:00, Monday through Friday");
    await audit();
    await button("Save").click();
    await button("Run now").click();
    await see(region("Delivery log")).toContainText("Started demo.");

    await button("Add trigger").click();
    await fill("Name", "From CI");
    await choose("Starts", "By signed webhook");
    await button("Save").click();
    await see(dialog()).toContainText("whsec_");
    await button("Done").click();
    await see(region("Triggers")).toContainText("/api/hooks/start/");
    await audit();
  });
});
