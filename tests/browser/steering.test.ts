import { describe, expect, test } from "vitest";
import { runPath } from "@/core/page-paths";
import { startScenario, WORK } from "../engine/scenario";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("steering from a phone", () => {
  const dashboard = shareDashboard({});
  const { button, choose, region, open } = dashboard;

  test("a note reaches the next prompt, and the run restarts from that iteration", async () => {
    const { page, server } = dashboard;
    const agent = `if grep -q 'Use <b>blue'; then ${WORK}; else echo begun; sleep 600; fi`;
    const settings = { approval: "landing", hookOnStart: ["echo warming up"] };
    const scenario = await startScenario(server, { stories: ["A"], agent, settings });
    await scenario.printed("A", "begun");
    await page.setViewportSize(VIEWPORTS.find(({ width }) => width < 500));
    await open(runPath(scenario.run));
    await button("More about the run").click();
    await page.getByRole("menuitem", { name: "Steer with a note" }).click();
    await page.getByRole("textbox").fill("Use <b>blue</b> for the links");
    await choose("Deliver it", /^Now/);
    await button("Send").click();
    const notes = page.getByRole("list", { name: "Steering notes" });
    await see(notes).toContainText(/Use <b>blue<\/b>.* interrupted the run.*Received by iteration 2 of A/);
    await see(button("Approve")).toBeVisible();
    await button("Approve").click();
    await see(page.getByRole("main").locator("header")).toContainText("Completed");
    await region("Hooks").getByRole("button", { name: "onStart" }).click();
    await see(region("Live output")).toContainText("warming up");
    await auditPage(page);
    await page.setViewportSize({ width: 1440, height: 900 });

    await notes.getByRole("link", { name: "iteration 2 of A" }).click();
    await see(page.getByRole("tabpanel")).toContainText(/wrote:\s+Use <b>blue<\/b> for the links/);
    await button("Restart from here").click();
    await button("Start the new run").click();
    await see(page.getByText("Restarted from iteration 2")).toBeVisible();
    await see(button("Approve")).toBeVisible();
    expect(page.url()).not.toContain(scenario.run);
  });
});
