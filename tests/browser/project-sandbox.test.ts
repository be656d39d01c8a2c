import { basename, dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { serveHttp, TOKEN } from "../projects/forge";
import { makeRepository } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse).each(VIEWPORTS)("a project's sandbox at $width px", (viewport) => {
  const app = shareDashboard({ viewport });
  const { button, open, region } = app;
  const inDialog = (label) => app.page.getByRole("dialog").getByLabel(label, { exact: true });
  const openTab = (name) => app.page.getByRole("tab", { name }).click();

  test("a private project gets a secret file and a service, and its test says what is missing", async () => {
    const { page, server } = app;
    const repository = makeRepository({ Makefile: "test:\n" });
    const forge = await serveHttp(dirname(repository));
    await open("/projects");
    await button("Add project").first().click();
    await inDialog("Git URL or path on the server").fill(`${forge.url}/${basename(repository)}`);
    await page.getByRole("dialog").getByText("Private repository").click();
    await inDialog("Token").fill(TOKEN);
    await auditPage(page);
    await page.getByRole("dialog").getByRole("button", { name: "Add project" }).click();
    await see(page).toHaveURL(/\/projects\/./);
    const [{ id: projectId }] = await server.api.project.list.query();
    const checks = [{ command: "grep -q API_TOKEN .env && test -s $STORE" }, { command: "no-such-linter" }];
    await server.api.settings.changeProject.mutate({ projectId, set: { checks } });

    await openTab("Settings");
    await openTab("Repository");
    await see(region("Access to the remote")).toContainText("A token is stored.");
    await openTab("Variables");
    await button("Add file").click();
    await inDialog("Path in the repository").fill(".env");
    await inDialog("Content").fill("API_TOKEN=sürprise-sürprise\n");
    await auditPage(page);
    await button("Save").click();
    await see(button("Edit .env")).toBeVisible();
    await auditPage(page);

    await openTab("Defaults");
    await button("Postgres").click();
    await see(inDialog("Variables")).toHaveValue(/^DATABASE_URL=/);
    await auditPage(page);
    await inDialog("Name").fill("store");
    await inDialog("Command").fill("echo stocked >$STORE");
    await inDialog("Readiness probe").fill("test -s $STORE");
    await inDialog("Variables").fill("no name");
    await button("Apply").click();
    await see(page.getByRole("dialog")).toContainText("write NAME=value");
    await inDialog("Variables").fill("STORE=/tmp/store");
    await button("Apply").click();
    await button("Save").click();
    await see(button("Save")).toBeHidden();

    await openTab("Test");
    await button("Test this project").click();
    await see(region("Test").getByRole("status").first()).toHaveText("These did not pass: no-such-linter.");
    await see(region("Test")).toContainText("no-such-linter is missing. Have the set-up command install it");
    await see(region("Test").getByRole("img", { name: "Passed" })).toHaveCount(2);
    await auditPage(page);
    await page.getByRole("link", { name: "Output" }).click();
    await see(page.getByText("Check: services")).toBeVisible();
    expect(await page.content()).not.toContain(TOKEN);
  });
});
