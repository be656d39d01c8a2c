import { afterAll, describe, expect, test } from "vitest";
import { FORGE_TOKEN, startLocalForge } from "../forge/local-forge";
import { serveRepository } from "../forge/local-git";
import { servePulls } from "../forge/local-pulls";
import { FILES, startPullRun } from "../forge/runs";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("pull requests", async () => {
  const app = shareDashboard({ viewport: VIEWPORTS[0] });
  const forge = await startLocalForge("github");
  afterAll(() => forge.stop());

  async function auditAtEachWidth() {
    for (const viewport of VIEWPORTS.toReversed()) {
      await app.page.setViewportSize(viewport);
      await auditPage(app.page);
    }
  }

  test("a maintainer connects a forge, and a run's page follows its pull request", async () => {
    const { page, server, button, open, region } = app;
    const { source } = serveRepository(forge, FILES);
    const { pulls, finishJob } = servePulls(forge);
    const credential = { kind: "token", token: FORGE_TOKEN };
    const { id: projectId } = await server.api.project.add.mutate({ source, credential });
    await open(`/projects/${projectId}?tab=repository`);
    await button("Connect").click();
    const dialog = page.getByRole("dialog");
    await see(dialog.getByLabel("Repository")).toHaveValue("team/shop");
    await dialog.getByLabel("Access token").fill("wrong");
    await dialog.getByRole("button", { name: "Connect" }).click();
    await see(dialog.getByRole("alert")).toContainText("Bad credentials");
    app.excuse(/400/);
    await auditAtEachWidth();
    await dialog.getByLabel("Access token").fill("");
    await dialog.getByRole("button", { name: "Connect" }).click();
    await see(region("Forge")).toContainText(/as robot.*\/api\/hooks\/forge\/.*[0-9a-f]{64}/);
    await auditAtEachWidth();

    const run = await startPullRun(server, projectId, "demo", { settings: { followUpCi: false } });
    await open(`/runs/${run.id}`);
    const { url, pushed } = await run.settled("A");
    expect(await region("Pull request").getByRole("link", { name: "Pull request #1" }).getAttribute("href")).toBe(url);
    finishJob(pushed, "unit", false);
    await see(region("Pull request")).toContainText("for main: open, CI failed");
    await auditAtEachWidth();

    pulls[0].state = "closed";
    await see(region("Pull request")).toContainText("for main: closed");
    pulls[0].state = "open";
    await button("Ask the forge now").click();
    await see(region("Pull request")).toContainText("for main: open");
  });
});
