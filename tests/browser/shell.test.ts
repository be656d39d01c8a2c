import { beforeAll, describe, expect, test } from "vitest";
import { THEME_LABELS } from "@/lib/theme/palettes";
import { addProject, runUntil } from "../dashboard/runs";
import { startServer, waitFor } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("on every page", () => {
  const app = shareDashboard({ light: false, permissions: ["notifications"] });
  const { alert, button, heading, open } = app;
  let projectId = "";

  beforeAll(async () => {
    projectId = await addProject(app.server, "Shop");
    await runUntil(app.server, "needs_attention", { projectId, name: "tidy-up", titles: ["Add", "Delete a test"] });
  });

  test("keys and the palette lead anywhere, and typing is left alone", async () => {
    const { page } = app;
    await open("/");
    await page.keyboard.type("gr");
    await see(heading("History")).toBeVisible();
    await page.keyboard.press("?");
    await see(page.getByRole("dialog")).toContainText("Search runs/");
    await auditPage(page);
    await page.keyboard.press("Escape");
    await see(page.getByRole("dialog")).toBeHidden();
    await page.keyboard.type("/n,gh");
    await see(page.getByLabel("Search runs")).toHaveValue("n,gh");

    await page.keyboard.press("Control+k");
    await see(page.getByRole("option", { name: "tidy-up" })).toBeVisible();
    await auditPage(page);
    await page.keyboard.type("tidy");
    await see(page.getByRole("option")).toHaveText([/tidy-up/]);
    await page.keyboard.press("Enter");
    await see(heading("tidy-up")).toBeVisible();
  });

  test.each(Object.values(THEME_LABELS).slice(3))("the %s theme is legible on Home", async (label) => {
    const { page } = app;
    await open("/settings?tab=theme");
    await button(label).click();
    await see(button(label)).toHaveAttribute("aria-pressed", "true");
    await page.getByRole("link", { name: "Home" }).click();
    await see(button("Approve")).toBeVisible();
    await auditPage(page);
  });

  test("Home opens up a run's further waiting stories in place", async () => {
    const titles = ["Delete one", "Delete two", "Delete three", "Delete four"];
    const run = await runUntil(app.server, "needs_attention", { projectId, name: "purge", titles });
    await open("/");
    await button("Show 1 more story").click();
    await see(app.region("Needs you").getByRole("link", { name: /Delete (one|two|three|four)/ })).toHaveCount(4);
    await see(button("Show 1 more story")).toBeHidden();
    await app.server.api.run.stop.mutate({ run: run.id, force: true });
  });

  test("a custom theme is validated, and then comes with the page's first bytes", async () => {
    const { page } = app;
    await open("/settings?tab=theme");
    await page.getByLabel("Theme JSON").fill('{ "bg": { "primary": "navy" } }');
    await button("Apply theme").click();
    await see(alert()).toContainText("bg.primary: Use a colour");
    await page.getByLabel("Theme JSON").fill('{ "bg": { "primary": "#001030" } }');
    await button("Apply theme").click();
    await see(page.locator("body")).toHaveCSS("background-color", "rgb(0, 16, 48)");
    expect(await (await page.reload()).text()).toContain("--background:#001030");
  });

  test.each(VIEWPORTS)("the remaining pages hold up at $width px", async (viewport) => {
    const { page, server } = app;
    await page.setViewportSize(viewport);
    for (const [path, text] of [
      ["/phone", "A phone cannot open it, so push is unavailable"],
      ["/settings?tab=theme", "Solarized light"],
      ["/settings?tab=notifications", "Notify this device"],
      [`/projects/${projectId}`, "tidy-up"],
      ["/projects/none", "There is no such project."],
      ["/no/such/page", "There is no such page"],
    ]) {
      await page.goto(path);
      await see(page.getByRole("main")).toContainText(text);
      if (path === "/phone") await see(page.getByRole("img", { name: `QR code for ${server.url}` })).toBeVisible();
      await auditPage(page);
    }
    app.excuse(/status of 404/);
  });

  test("the app is installable, and its worker shows a push with the page to open", async () => {
    expect((await fetch(`${app.server.url}/favicon.ico`)).headers.get("content-type")).toBe("image/png");
    const { page, browser, server } = app;
    await open("/");
    const devtools = await browser.context.newCDPSession(page);
    const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
    // Every test browser is incognito.
    expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
    const manifest = await (await fetch(`${server.url}/manifest.webmanifest`)).json();
    for (const { src } of manifest.icons)
      expect((await fetch(server.url + src)).headers.get("content-type")).toBe("image/png");

    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const registered = new Promise((resolve) => devtools.once("ServiceWorker.workerRegistrationUpdated", resolve));
    await devtools.send("ServiceWorker.enable");
    const [{ registrationId }] = (await registered).registrations;
    const data = JSON.stringify({ title: "login needs you", body: "Shop", path: "/runs/1" });
    await devtools.send("ServiceWorker.deliverPushMessage", { origin: server.url, registrationId, data });
    const shown = await waitFor(() =>
      page.evaluate(async () => {
        const [notification] = await (await navigator.serviceWorker.ready).getNotifications();
        return notification && { title: notification.title, ...notification.data };
      }),
    );
    expect(shown).toEqual({ title: "login needs you", path: "/runs/1" });
  });

  test("a lost connection is shown, and the page is live again when the server is back", async () => {
    const { page, server, browser } = app;
    await open("/");
    await server.stop();
    await see(page.getByRole("status", { name: "Connection: Offline" })).toBeVisible();
    const other = await browser.context.newPage();
    await other.goto("/runs");
    await see(other.getByRole("heading")).toHaveText("The server cannot be reached");
    await other.close();

    app.server = await startServer({ home: server.home, port: server.port });
    await runUntil(app.server, "completed", { projectId, name: "meanwhile", titles: ["Add"] });
    await see(page.getByRole("link", { name: /The run completed.*meanwhile/ })).toBeVisible();
    await see(page.getByRole("status", { name: "Connection: Live" })).toBeVisible();
    app.excuse(/net::ERR_|WebSocket|status of 503/);
  });
});
