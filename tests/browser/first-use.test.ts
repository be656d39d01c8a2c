import { describe, expect, test } from "vitest";
import { prdText, scriptedRepository } from "../dashboard/runs";
import { ADMIN } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse).each(VIEWPORTS)("first use at $width px", (viewport) => {
  const app = shareDashboard({ signedIn: false, viewport });
  const { alert, button, excuse, heading, open } = app;

  test("only the printed link creates the admin", async () => {
    const { page, server } = app;
    await page.goto("/");
    await see(heading("This server has no account yet")).toBeVisible();

    await page.goto(/http\S+setup\?token=[\w-]+/.exec(server.output)[0], { waitUntil: "networkidle" });
    await auditPage(page);
    await page.getByLabel("Name").fill(ADMIN.name);
    await page.getByLabel("Email").fill(ADMIN.email);
    await page.getByLabel("Password").fill(ADMIN.password);
    await button("Create account").click();
    await see(heading("Start your first run")).toBeVisible();
    await auditPage(page);
  });

  test("every empty page says what to do next", async () => {
    const { page } = app;
    for (const [path, next] of [
      ["/projects", "Add project"],
      ["/new", "Add project"],
      ["/runs", "Start a run"],
      ["/insights", "Start a run"],
    ]) {
      await page.goto(path);
      await see(page.getByRole("main").getByText(next, { exact: true })).toBeVisible();
    }
  });

  test("the sample runs to its end from one button", async () => {
    const { page } = app;
    await open("/");
    await button("Try the sample project").click();
    await see(page.getByRole("heading", { level: 1 })).toContainText("scripted");
    await see(page.getByRole("main").getByText("Completed", { exact: true }).first()).toBeVisible();
    await open("/");
    await see(heading("Now a project of your own")).toBeVisible();
  });

  test("a project is added, and a pasted PRD is planned and run", async () => {
    const { page, server } = app;
    await open("/");
    const source = page.getByLabel("Git URL or path on the server");
    await source.fill(`${scriptedRepository()}-missing`);
    await button("Add project").click();
    await see(alert()).toContainText("-missing");
    excuse(/status of 400/);
    await source.fill(scriptedRepository());
    await button("Add project").click();
    await page.getByRole("link", { name: "Set up the run" }).click();

    const plan = page.getByRole("region", { name: "Plan" });
    await app.choose("Agent", "Custom command");
    await page.getByLabel("Agent command").fill("sh agent.sh");
    await page.getByLabel("PRD text").fill('{\n  "userStories": [}');
    await see(plan.getByRole("alert")).toContainText("prd.json, line 2");
    await see(button("Start run")).toBeDisabled();

    await page.getByLabel("PRD text").fill(prdText("Greeting", ["Say <b>hello</b>", "Say goodbye"]));
    await see(plan.getByRole("listitem")).toHaveText([/Say <b>hello<\/b>/, /Say goodbye/]);
    await see(plan).toContainText("stories will be unverified");
    await see(plan).toContainText("$50.00 · 12h of work");
    await auditPage(page);
    await button("Start run").click();
    await see(page.getByRole("main").getByText("Completed", { exact: true }).first()).toBeVisible();
    expect((await server.api.run.list.query({ limit: 1 })).runs).toMatchObject([
      { storyCounts: { done: 2 }, startedBy: ADMIN.name },
    ]);
  });

  test("after signing out, a link leads through the login to its page", async () => {
    const { page, server } = app;
    await open("/");
    await button(viewport.width > 800 ? ADMIN.name : "More").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await see(heading("Sign in to Ralph Fleet")).toBeVisible();

    await page.goto("/runs?status=completed", { waitUntil: "networkidle" });
    await page.getByLabel("Email").fill(ADMIN.email);
    await page.getByLabel("Password").fill("not the password");
    await button("Sign in").click();
    await see(alert()).toHaveText("The email or the password is wrong.");
    excuse(/status of 401/);
    await auditPage(page);
    await page.getByLabel("Password").fill(ADMIN.password);
    await button("Sign in").click();
    await see(page).toHaveURL(`${server.url}/runs?status=completed`);
  });
});
