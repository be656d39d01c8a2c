import { afterAll, describe, test } from "vitest";
import { WORK } from "../engine/scenario";
import { FORGE_TOKEN, REPOSITORY, startLocalForge } from "../forge/local-forge";
import { serveIssues } from "../forge/local-issues";
import { makeRepository } from "../support";
import { bead, jsonl } from "../trackers/beads";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("trackers from a phone", () => {
  const dashboard = shareDashboard({});
  const { button, open } = dashboard;
  let forge: Awaited<ReturnType<typeof startLocalForge>>;
  afterAll(() => forge?.stop());

  test("an epic is planned, issues are run and refreshed, and a label is set to start runs", async () => {
    const { page, server } = dashboard;
    forge = await startLocalForge("github");
    const issues = serveIssues(forge);
    issues.add({ title: "Sort by <b>price</b>", labels: ["ready"] });
    const beads = [bead("s-e", { issue_type: "epic", title: "Checkout" }), bead("s-1", { parent: "s-e" }), bead("s-2")];
    const source = makeRepository({ ".beads/issues.jsonl": jsonl(beads) });
    const { id: projectId } = await server.api.project.add.mutate({ source });
    await server.api.settings.changeProject.mutate({ projectId, set: { agentCommand: WORK, pullRequest: false } });
    await server.api.forge.connect.mutate({
      projectId,
      kind: "github",
      url: forge.url,
      repository: REPOSITORY,
      token: FORGE_TOKEN,
    });
    const main = page.getByRole("main");

    await page.setViewportSize(VIEWPORTS.find(({ width }) => width < 500));
    await open(`/new?project=${projectId}`);
    await page.getByRole("radio", { name: "Beads" }).click();
    await see(main).toContainText("Bead s-2");
    await page.getByRole("checkbox", { name: /Checkout/ }).check();
    await see(main).toContainText("ralph/beads-s-e");
    await see(main).not.toContainText("Bead s-2");
    await auditPage(page);

    await page.getByRole("radio", { name: "Issues" }).click();
    await page.getByLabel("With one of these labels").fill("ready");
    await see(main).toContainText("Sort by <b>price</b>");
    await button("Start run").click();
    await see(main.locator("header")).toContainText("Completed");
    issues.add({ title: "Filter by size", labels: ["ready"] });
    await button("More about the run").click();
    await page.getByRole("menuitem", { name: "Look for new stories" }).click();
    await see(page.getByText("Added 1 story: issue-2.")).toBeVisible();
    await see(main).toContainText("Filter by size");

    await open(`/projects/${projectId}?tab=repository`);
    await button("Set the label").click();
    await page.getByRole("dialog").getByRole("textbox").fill("go");
    await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
    await see(main).toContainText("An issue that gets the label “go”");
    await auditPage(page);
  });
});
