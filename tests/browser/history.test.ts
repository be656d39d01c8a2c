import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { KYLEMCLAREN } from "../move-in/samples";
import { git, makeRepository, startServer, writeFiles } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("moving in, the history and a project's end", () => {
  const dashboard = shareDashboard({}, () => startServer({ slots: 0 }));
  const { button, region, open, choose } = dashboard;
  let projectId = null;

  async function auditBothWidths() {
    for (const viewport of VIEWPORTS.toReversed()) {
      await dashboard.page.setViewportSize(viewport);
      await auditPage(dashboard.page);
    }
  }

  test("adding a repository offers what it has, and takes only what was shown", async () => {
    const { page, server } = dashboard;
    const source = makeRepository(KYLEMCLAREN);
    projectId = (await server.api.project.add.mutate({ source, name: "Shop" })).id;
    await open(`/projects/${projectId}`);
    await see(button("See what is used")).toBeVisible();
    await auditBothWidths();
    await button("See what is used").click();
    const commands = region("Commands and hooks that will run, in the sandbox");
    await see(commands).toContainText("echo started");
    await see(region("Not used")).toContainText("loop.stopOnFirstFailure");
    await auditBothWidths();

    writeFiles(source, { "ralph.yaml": KYLEMCLAREN["ralph.yaml"].replace("echo started", "echo changed") });
    git(source, "commit", "-am", "Change a hook");
    await button("Take over").click();
    await see(page.getByRole("dialog").getByRole("alert")).toContainText("have changed");
    dashboard.excuse(/409/);
    await see(commands).toContainText("echo changed");
    await button("Take over").click();
    await see(page.getByText("This repository has files of")).toBeHidden();
    const { project } = await server.api.settings.layers.query({ projectId });
    expect(project.hookOnStart).toEqual(["echo starting", "echo changed"]);
  });

  test("the Audit page follows changes, filters and exports", async () => {
    const { page, server } = dashboard;
    const entries = page.getByRole("list", { name: "Entries" }).getByRole("listitem");
    await open("/audit");
    await server.api.settings.changeProject.mutate({ projectId, set: { maxIterations: 31 } });
    await page.getByRole("button", { name: /^Changed the settings: maxIterations / }).click();
    await see(page.getByRole("row", { name: "maxIterations 25 31" })).toBeVisible();
    await auditBothWidths();

    await choose("Action", "Project");
    await page.getByRole("searchbox").fill("added shop");
    await see(entries).toHaveText([/Added the project Shop/]);
    await button("Export").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "JSON Lines" }).click(),
    ]);
    expect(JSON.parse(readFileSync(await download.path(), "utf8")).action).toBe("project.created");
  });

  test("retention and a person's own settings are saved", async () => {
    const { page, server } = dashboard;
    await open("/settings?tab=data");
    await page.getByLabel("for completed runs").fill("30");
    await button("Save").click();
    await see.poll(() => server.api.retention.get.query()).toEqual({ completedDays: 30, unfinishedDays: null });
    await auditBothWidths();

    await page.getByRole("tab", { name: "My defaults" }).click();
    await page.getByRole("tabpanel").locator('[data-setting="maxFailures"] input').fill("7");
    await auditBothWidths();
    await button("Save").click();
    await see
      .poll(async () => (await server.api.audit.list.query({ action: "account.configured" })).entries[0]?.data.after)
      .toEqual({ maxFailures: 7 });
  });

  test("a project is renamed, moved, archived and deleted", async () => {
    const { page } = dashboard;
    const dialog = page.getByRole("dialog");
    await open(`/projects/${projectId}?tab=repository`);
    await button("Rename").click();
    await dialog.getByLabel("Name").fill("Old shop");
    await dialog.getByRole("button", { name: "Rename" }).click();
    await see(dashboard.heading("Old shop")).toBeVisible();
    const moved = makeRepository({ "README.md": "" });
    await button("Move").click();
    await dialog.getByLabel("Git URL or path on the server").fill(moved);
    await dialog.getByRole("button", { name: "Move" }).click();
    await see(region("This project")).toContainText(`Its repository is ${moved}.`);
    await button("Archive").click();
    await see(page.getByText("Archived", { exact: true })).toBeVisible();
    await auditBothWidths();
    await page.getByRole("tab", { name: "Activity" }).click();
    await see(page.getByText("Archived the project Old shop")).toBeVisible();

    await page.getByRole("tab", { name: "Settings" }).click();
    await page.getByRole("tab", { name: "Repository" }).click();
    await region("This project").getByRole("button", { name: "Delete" }).click();
    await dialog.getByLabel("Type Old shop to confirm").fill("Old shop");
    await button("Delete for good").click();
    await page.waitForURL("**/projects");
    expect(await dashboard.server.api.project.list.query()).toEqual([]);
    dashboard.excuse(/404/);
  });
});
