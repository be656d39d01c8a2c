import { describe, test } from "vitest";
import { makeRepository } from "../support";
import { PHASES_AGENT } from "../workflow/fixtures";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("workflows in the dashboard", () => {
  const dashboard = shareDashboard();
  const { button, region, open, choose } = dashboard;

  async function addProject() {
    const { api } = dashboard.server;
    const { id: projectId } = await api.project.add.mutate({ source: makeRepository({ "PROMPT-build.md": "Build" }) });
    await api.settings.changeProject.mutate({ projectId, set: { agentCommand: PHASES_AGENT } });
    return projectId;
  }

  async function auditAtBothWidths() {
    for (const viewport of VIEWPORTS.toReversed()) {
      await dashboard.page.setViewportSize(viewport);
      await auditPage(dashboard.page);
    }
  }

  test("a workflow is edited with its errors in place, and an earlier version comes back", async () => {
    const { page } = dashboard;
    await open(`/workflows?project=${await addProject()}`);
    await see(page.getByRole("link", { name: /PROMPT-build.md.*Prompt mode/ })).toBeVisible();
    await auditAtBothWidths();
    await page.getByRole("link", { name: /^dbv/ }).click();
    const yaml = page.getByLabel("The workflow's YAML");
    const original = await yaml.inputValue();
    const save = button("Save for this project");

    await yaml.fill(original.replace("entrypoint: dispatch", "entrypoint: despatch"));
    await see(page.getByRole("list", { name: "Problems" })).toContainText(/Line 5.*There is no prompt "despatch"/);
    await see(save).toBeDisabled();
    await auditAtBothWidths();
    for (const [index, title] of ["Split up", "Break down"].entries()) {
      await yaml.fill(original.replace("    title: Decompose\n", `    title: ${title}\n`));
      await see(region("Steps")).toContainText(title);
      await save.click();
      await see(page.getByText(`Project, version ${index + 1}`)).toBeVisible();
    }
    await page.getByRole("button", { name: /^Version 1/ }).click();
    await button("Put into the editor").click();
    await see(region("Steps")).toContainText("Split up");
  });

  test("a run of phases is started, shows its step and documents, and is moved on by hand", async () => {
    const { page } = dashboard;
    await open(`/new?project=${await addProject()}`);
    await choose("Workflow", /^phases/);
    await page.getByLabel("Request").fill("Write two words");
    await page.getByLabel(/Stop after planning/).check();
    await see(region("Plan")).toContainText("ralph/write-two-words");
    await auditAtBothWidths();
    await button("Start run").click();

    const current = page.locator("[aria-current=step]");
    await see(page.getByText('stop before the step "exec"').first()).toBeVisible();
    await see(current).toContainText("Execute");
    await see(region("Events")).toContainText("The step plan ended. Next: exec.");
    await auditAtBothWidths();
    await button("Add checklist").click();
    await page.getByRole("menuitem", { name: /Deployment/ }).click();
    await page.getByRole("tab", { name: "Documents" }).click();
    await see(region("PROGRESS.md")).toContainText("0 of 5 done · Next: Section 1 — Words");
    await see(region("PROGRESS.md").getByRole("img", { name: "To do" })).toHaveCount(5);
    await auditAtBothWidths();

    await page.getByRole("tab", { name: "Workflow" }).click();
    await button("Set step").click();
    await page.getByRole("menuitem", { name: "Review" }).click();
    await see(current).toContainText("Reached");
    await see(region("Events")).toContainText("3. review");
    await page.getByRole("tab", { name: "Documents" }).click();
    await see(region("PROGRESS.md")).toContainText("6 of 6 done");
  });
});
