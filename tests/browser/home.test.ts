import { beforeAll, describe, test } from "vitest";
import { addProject, prdText, runUntil, waitForStatus } from "../dashboard/runs";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse).each(VIEWPORTS)("Home, History and Insights at $width px", (viewport) => {
  const app = shareDashboard({ viewport, colorScheme: viewport.width > 800 ? "dark" : "light" });
  const { button, choose, open, region } = app;
  let projectId = "";
  const start = (status, name, titles, settings = {}) =>
    runUntil(app.server, status, { projectId, name, titles, settings });

  beforeAll(async () => {
    projectId = await addProject(app.server, "Shop");
    await start("completed", "first", ["Add", "Retry once"]);
    await open("/");
  });

  test("what needs a person arrives live, and is answered in place", async () => {
    const held = await start("needs_attention", "held", ["Delete a test"]);
    const limited = await start("stopped", "limited", ["Add", "Add more"], { maxIterations: 1 });
    await start("failed", "doomed", ["Break <img src=x>"], { maxStoryIterations: 1 });
    const needsYou = region("Needs you");
    await see(needsYou).toContainText("Break <img src=x>");
    await see(needsYou).toContainText("tests/old.test.js");
    await auditPage(app.page);

    await button("Approve").click();
    await waitForStatus(app.server, held.id, "completed");
    await button("Raise and go on").click();
    await waitForStatus(app.server, limited.id, "completed");
    await button("Dismiss doomed").click();
    await see(needsYou).toBeHidden();
  });

  test("reading a run's output takes one tap, pausing one and stopping two", async () => {
    const { page, server } = app;
    const run = await start("running", "slow", ["Hang on"]);
    const card = page.getByRole("article", { name: "slow" });
    await see(card).toContainText("0 of 1 done");
    await see(card).toContainText("Working");
    await auditPage(page);
    await card.getByRole("link", { name: /Hang on/ }).click();
    await see(page.getByText("Working on US-1")).toBeVisible();

    await open("/new");
    await page.getByRole("radio", { name: "Paste" }).click();
    await page.getByLabel("PRD text").fill(prdText("slow", ["Add"]));
    await button("Choose another branch").click();
    await page.keyboard.type("ralph/beside");
    await see(region("Plan")).toContainText("ralph/beside");
    await page.getByRole("link", { name: /^Home/ }).click();

    await button("Pause slow").click();
    await see(card).toContainText("Pausing…");
    await button("Stop slow").click();
    await button("Abort now").click();
    await waitForStatus(server, run.id, "stopped");
    await see(region("Live runs")).toContainText("Nothing is running");
  });

  test("a new visit sums up what happened in between", async () => {
    await app.page.goto("about:blank");
    await start("completed", "overnight", ["Add", "Add more"]);
    await open("/");
    const since = region("Since your last visit");
    await see(since).toContainText(/Since then, \d+ stories landed, \d+ runs? ended/);
    await see(since.getByRole("link").first()).toContainText("overnight");
  });

  test("History keeps its filter in the address, and follows new runs", async () => {
    const { page } = app;
    const names = page.getByRole("table").getByRole("link");
    await open("/runs");
    await see(names).toHaveCount(6);
    await auditPage(page);
    await choose("Status", "Completed");
    await page.getByLabel("Search runs").fill("ED");
    await see(names).toHaveText(["limited"]);
    await see(page).toHaveURL(/status=completed&q=ED/);

    await open(page.url());
    await see(names).toHaveText(["limited"]);
    await start("completed", "added", ["Add"]);
    await see(names).toHaveText(["added", "limited"]);
    await choose("Agent", "Claude Code");
    await button("Clear filters").click();
    await see(names).toHaveCount(7);
    await see(page.getByLabel("Search runs")).toHaveValue("");
  });

  test("Insights charts the runs, and calls an unknown cost unknown", async () => {
    const { page } = app;
    const figure = (name) => page.getByRole("figure", { name, exact: true });
    await open("/insights");
    await see(figure("Cost")).toContainText("unknown");
    await see(figure("Stories landed").getByRole("paragraph").first()).toHaveText("8");
    await see(figure("Stories landed").locator(".recharts-bar-rectangle path").first()).toBeVisible();
    await see(figure("First-try rate")).toContainText("78%");
    await auditPage(page);
    await page.getByRole("radio", { name: "Agent" }).click();
    await button("Custom command").click();
    await see(page).toHaveURL(/by=agent&focus=command/);
  });
});
