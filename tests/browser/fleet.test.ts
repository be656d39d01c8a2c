import { describe, expect, test } from "vitest";
import { startScenario } from "../engine/scenario";
import { startWorker } from "../support/worker";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("the Fleet page", () => {
  const app = shareDashboard();

  test("an admin adds a worker, sees its job, drains it, and shuts it out", async () => {
    const { page, server, button } = app;
    const settings = { workerLabels: ["gpu"] };
    await startScenario(server, { stories: ["US-001"], agent: "sleep 600", settings });
    await app.open("/fleet");
    await button("Add a worker").click();
    await page.getByLabel("Name of its token").fill("spare");
    await page.getByRole("checkbox").click();
    await auditPage(page);
    await button("Create token").click();
    const [token] = /rfw_\w+/.exec(await page.getByText("RALPH_FLEET_WORKER_TOKEN=").innerText());
    await auditPage(page);
    await button("Done").click();

    const worker = startWorker(server, { token, flags: ["--name", "build-box", "--label", "gpu"] });
    const card = page.getByRole("group", { name: "build-box" });
    await see(card.getByRole("link", { name: /US-001/ })).toBeVisible();
    await see(card).toContainText(/for some projects.*1 of 4.*\d+ ms.*GB.*GB.*Works/);
    await button("Actions for build-box").click();
    await page.getByRole("menuitem", { name: "Drain" }).click();
    await see(card.getByText("Draining")).toBeVisible();
    for (const viewport of VIEWPORTS) {
      await page.setViewportSize(viewport);
      await auditPage(page);
    }

    await button("Revoke spare").click();
    await button("Revoke").click();
    await see(card).toBeHidden();
    await see(app.region("Worker tokens")).toContainText("No tokens");
    expect((await worker.finished).stderr).toContain("was revoked");
  });
});
