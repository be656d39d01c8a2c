import { expect as expectOn } from "@playwright/test";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { openBrowser, requireProgram, startServer } from "../support";

export const canBrowse = Boolean(requireProgram("chromium") && requireProgram("bwrap"));

/** Playwright's assertions, which wait for the page. */
export const see = expectOn.configure({ timeout: 60_000 });

/** A server and a page for the tests of a suite. A test that leaves an error in the console fails. */
export function shareDashboard(options, start = startServer) {
  // A page's last requests can fail after its test has ended, so an excuse also holds for the next test.
  let [excuses, earlierExcuses] = [[], []];
  const dashboard = {
    server: null,
    browser: null,
    page: null,
    button: (name) => dashboard.page.getByRole("button", { name, exact: true }),
    heading: (name) => dashboard.page.getByRole("heading", { name, exact: true }),
    region: (name) => dashboard.page.getByRole("region", { name, exact: true }),
    alert: () => dashboard.page.getByRole("main").getByRole("alert"),
    async choose(label, option) {
      await dashboard.page.getByRole("combobox", { name: label, exact: true }).click();
      await dashboard.page.getByRole("option", { name: option }).click();
    },
    /** Returns once the page's scripts run and its socket is up. */
    async open(path) {
      await dashboard.page.goto(path);
      await see(dashboard.page.getByRole("status", { name: "Connection: Live" })).toBeVisible();
    },
    /** The browser logs every failed request, so a test that provokes some accounts for them. */
    excuse(pattern) {
      excuses.push(pattern);
    },
  };
  beforeAll(async () => {
    dashboard.server = await start();
    dashboard.browser = await openBrowser(dashboard.server, { light: true, ...options });
    dashboard.page = dashboard.browser.page;
  });
  afterEach(() => {
    const patterns = [...earlierExcuses, ...excuses];
    [excuses, earlierExcuses] = [[], excuses];
    const errors = dashboard.browser.errors.splice(0);
    expect(errors.filter((text) => !patterns.some((pattern) => pattern.test(text)))).toEqual([]);
  });
  afterAll(async () => {
    await dashboard.browser?.close();
    await dashboard.server?.stop();
  });
  return dashboard;
}
