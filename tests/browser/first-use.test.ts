import { expect as expectOn, type Page } from "@playwright/test";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { prdText, scriptedRepository } from "../dashboard/runs";
import { ADMIN, openBrowser, requireProgram, startServer } from "../support";
import type { TestServer } from "../support/server";
import { auditPage, VIEWPORTS } from "./audit-page";

const see = expectOn.configure({ timeout: 60_000 });

describe.skipIf(!requireProgram("chromium") || !requireProgram("bwrap")).each(VIEWPORTS)(
  "first use at $width px",
  (viewport) => {
    let server: TestServer;
    let browser: Awaited<ReturnType<typeof openBrowser>>;
    let page: Page;
    const button = (name) => page.getByRole("button", { name, exact: true });
    const heading = (name) => page.getByRole("heading", { name, exact: true });
    /** The browser logs every refused request, so a test of bad input accounts for its own. */
    const takeRefusals = (status) =>
      expect(browser.errors.splice(0).filter((text) => !text.includes(`status of ${status}`))).toEqual([]);

    beforeAll(async () => {
      server = await startServer();
      browser = await openBrowser(server, { signedIn: false, viewport });
      page = browser.page;
    });
    afterEach(() => expect(browser.errors.splice(0)).toEqual([]));
    afterAll(async () => {
      await browser?.close();
      await server?.stop();
    });

    test("only the printed link creates the admin", async () => {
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

    test("a project is added, and a pasted PRD is planned and run", async () => {
      await page.goto("/");
      const source = page.getByLabel("Git URL or path on the server");
      await source.fill(`${scriptedRepository()}-missing`);
      await button("Add project").click();
      await see(page.getByRole("main").getByRole("alert")).toContainText("-missing");
      takeRefusals(400);
      await source.fill(scriptedRepository());
      await button("Add project").click();
      await page.getByRole("link", { name: "Set up the run" }).click();

      const plan = page.getByRole("region", { name: "Plan" });
      await page.getByLabel("Agent command").fill("sh agent.sh");
      await page.getByLabel("PRD text").fill('{\n  "userStories": [}');
      await see(plan.getByRole("alert")).toContainText("prd.json:2:");
      await see(button("Start run")).toBeDisabled();
      takeRefusals(400);

      await page.getByLabel("PRD text").fill(prdText("Greeting", ["Say <b>hello</b>", "Say goodbye"]));
      await see(plan.getByRole("listitem")).toHaveText([/Say <b>hello<\/b>/, /Say goodbye/]);
      await see(plan).toContainText("stories will be unverified");
      await see(plan).toContainText("$50.00 · 12h of work");
      await auditPage(page);
      await button("Start run").click();
      await see(page.getByRole("main").getByText("Completed", { exact: true }).first()).toBeVisible();
      expect((await server.api.run.list.query({})).runs).toMatchObject([
        { storyCounts: { done: 2 }, startedBy: ADMIN.name },
      ]);
    });

    test("the sample runs to its end from one button", async () => {
      await page.goto("/projects");
      await button("Try the sample project").click();
      await see(page.getByRole("heading", { level: 1 })).toContainText("scripted");
      await see(page.getByRole("main").getByText("Completed", { exact: true }).first()).toBeVisible();
    });

    test("after signing out, a link leads through the login to its page", async () => {
      await page.goto("/");
      await button(viewport.width > 800 ? ADMIN.name : "More").click();
      await page.getByRole("menuitem", { name: "Sign out" }).click();
      await see(heading("Sign in to Ralph Fleet")).toBeVisible();

      await page.goto("/runs?status=completed", { waitUntil: "networkidle" });
      await page.getByLabel("Email").fill(ADMIN.email);
      await page.getByLabel("Password").fill("not the password");
      await button("Sign in").click();
      await see(page.getByRole("main").getByRole("alert")).toHaveText("The email or the password is wrong.");
      takeRefusals(401);
      await auditPage(page);
      await page.getByLabel("Password").fill(ADMIN.password);
      await button("Sign in").click();
      await see(page).toHaveURL(`${server.url}/runs?status=completed`);
    });
  },
);
