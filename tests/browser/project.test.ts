import { beforeAll, describe, expect, test } from "vitest";
import { addProject, prdText, waitForStatus } from "../dashboard/runs";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse).each(VIEWPORTS)("a project at $width px", (viewport) => {
  const app = shareDashboard({ viewport, colorScheme: viewport.width > 800 ? "light" : "dark" });
  const { alert, button, choose, open, region } = app;
  let projectId = "";
  const row = (name) => app.page.locator(`[data-setting=${name}]`);
  const inDialog = (label) => app.page.getByRole("dialog").getByLabel(label, { exact: true });
  const storedLayer = async () => (await app.server.api.settings.layers.query({ projectId })).project;

  async function save() {
    await button("Save").click();
    await see(button("Save")).toBeHidden();
  }

  beforeAll(async () => {
    projectId = await addProject(app.server, "Shop", {
      "prd.json": prdText("Basket", ["Add", "Add more", "Add most"]),
    });
  });

  test("a PRD of the repository is run with a selection and a limit of its own", async () => {
    const { page, server } = app;
    await open("/projects");
    await see(page.getByText("Ready for its first run")).toBeVisible();
    await auditPage(page);
    await page.getByRole("link", { name: "Shop" }).click();
    await page.getByRole("tab", { name: "PRDs" }).click();
    await page.getByRole("link", { name: "Run Basket" }).click();
    await see(region("Plan").getByRole("listitem")).toHaveCount(3);

    await page.getByText("Stories, labels, name, branch").click();
    await page.getByLabel("Only these stories").fill("US-2..US-3");
    await page.getByText("Cost, time, iterations").click();
    await page.getByLabel("Cost of a run", { exact: true }).fill("7.5");
    await see(region("Plan").getByRole("listitem")).toHaveText([/US-2/, /US-3/]);
    await see(region("Plan")).toContainText("$7.50");
    await auditPage(page);
    await region("Plan").getByRole("heading").click();
    await page.keyboard.press("s");
    await see(page).toHaveURL(/\/runs\/./);
    const { id } = await waitForStatus(server, page.url().split("/").at(-1), "completed");
    expect(await server.api.run.get.query({ run: id })).toMatchObject({
      settings: { maxCostUsd: 7.5 },
      stories: [{ key: "US-2" }, { key: "US-3" }],
    });

    await open(`/projects/${projectId}?tab=prds`);
    await page.getByRole("link", { name: "Open Basket" }).click();
    await page.getByRole("tab", { name: "Text" }).click();
    await see(page.getByLabel("PRD text")).toHaveValue(/Add most/);
    await auditPage(page);
  });

  test("an uploaded PRD may have a BOM and CRLF, and a missing key is added in place", async () => {
    const { page, server } = app;
    await open(`/new?project=${projectId}`);
    await page.getByRole("radio", { name: "Paste" }).click();
    const buffer = Buffer.from(`\uFEFF${prdText("Uploaded", ["From a file"])}\r\n`);
    await page.locator("input[type=file]").setInputFiles({ name: "plan.json", mimeType: "application/json", buffer });
    await see(region("Plan")).toContainText("From a file");

    // Only planned, never started: the machine may have the real agent.
    await choose("Agent", "Claude Code");
    await button("Add a key").click();
    await inDialog("Key or token").fill("a-dummy-key");
    await inDialog("Name").fill("Mine");
    await button("Save").click();
    await see(region("Agent")).toContainText(/Billed by the token: .* credential "Mine"/);
    const [{ id }] = await server.api.credential.list.query();
    await server.api.credential.remove.mutate({ id });
  });

  test("each setting shows its value and its source, and can be changed and inherited again", async () => {
    const { page } = app;
    const timeLimit = page.getByLabel("Working time of a run", { exact: true });
    await open("/settings");
    await see(timeLimit).toHaveValue("12h");
    await timeLimit.fill("90m");
    await auditPage(page);
    await save();

    await open(`/projects/${projectId}?tab=settings`);
    await see(timeLimit).toHaveValue("1h 30m");
    await see(row("maxRuntimeMs")).toContainText("Server");
    await timeLimit.fill("2h");
    await timeLimit.fill("soon");
    await see(alert()).toContainText("Use a duration");
    await button("Save").click();
    await see(timeLimit).toBeFocused();
    await timeLimit.fill("3h");
    await save();
    await see(row("maxRuntimeMs")).toContainText("Project");
    expect(await storedLayer()).toHaveProperty("maxRuntimeMs", 3 * 3_600_000);

    await button("Reset Working time of a run").click();
    await save();
    await see(timeLimit).toHaveValue("1h 30m");
    expect(await storedLayer()).not.toHaveProperty("maxRuntimeMs");

    await page.getByRole("switch", { name: "Sandbox" }).click();
    await button("Cancel").click();
    await see(page.getByRole("switch", { name: "Sandbox" })).toBeChecked();
  });

  test("a check is edited in all its fields", async () => {
    await app.page.getByLabel("Find a setting").fill("CHECK");
    await see(app.page.getByRole("switch", { name: "Sandbox" })).toBeHidden();
    await button("Add check").click();
    const fields = {
      Command: "npm run e2e",
      Name: "Browser",
      Folder: "../web",
      Timeout: "5m",
      "Only for changes to": "web/**\n*.css",
      "Keep as evidence": "traces/**",
    };
    for (const [label, text] of Object.entries(fields)) await inDialog(label).fill(text);
    await app.page.getByRole("switch", { name: "Advisory" }).click();
    await button("Apply").click();
    await see(app.page.getByRole("dialog").getByRole("alert")).toContainText("folder: Use a relative path");
    await auditPage(app.page);
    await inDialog("Folder").fill("web");
    await button("Apply").click();
    await button("Delete test ! -f broken.txt").click();
    await save();
    expect((await storedLayer()).checks).toEqual([
      {
        command: "npm run e2e",
        name: "Browser",
        folder: "web",
        timeoutMs: 300_000,
        paths: ["web/**", "*.css"],
        keep: ["traces/**"],
        advisory: true,
      },
    ]);
  });

  test("a secret can be written and deleted, never read", async () => {
    const { page } = app;
    await page.getByRole("tab", { name: "Variables" }).click();
    await button("Add variable").click();
    await inDialog("Name").fill("DEPLOY_TOKEN");
    await inDialog("Value").fill("swordfish");
    await save();
    await see(region("Variables and secrets")).toContainText("DEPLOY_TOKENSecret");
    await auditPage(page);
    await button("Edit DEPLOY_TOKEN").click();
    await see(inDialog("Value")).toHaveValue("");
    await button("Cancel").click();
    await button("Delete DEPLOY_TOKEN").click();
    await button("Delete").click();
    await see(page.getByText("No variables")).toBeVisible();
  });

  test("learnings are added, edited and deleted", async () => {
    await app.page.getByRole("tab", { name: "Learnings" }).click();
    for (const [opener, text] of [
      ["Add learning", "Prices are in euros."],
      ["Edit learning", "Prices are in <i>cents</i>."],
    ]) {
      await button(opener).click();
      await inDialog("Learning").fill(text);
      await save();
      await see(region("Learnings").getByRole("listitem")).toContainText([text]);
    }
    await auditPage(app.page);
    await button("Delete learning").click();
    await button("Delete").click();
    await see(app.page.getByText("Nothing learned yet")).toBeVisible();
  });
});
