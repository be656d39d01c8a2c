import { beforeAll, describe, expect, test } from "vitest";
import { post } from "../access/team";
import { addProject, runUntil } from "../dashboard/runs";
import { ADMIN } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

const EMAIL = "colleague@example.com";

describe.skipIf(!canBrowse)("a team", () => {
  const dashboard = shareDashboard({});
  const { button, choose, open } = dashboard;
  let [projectId, run, link] = [];
  const setRole = (role) => dashboard.server.api.member.set.mutate({ projectId, email: EMAIL, role });
  const shownOnce = () => dashboard.page.getByRole("dialog").locator("code").innerText();

  async function audit() {
    for (const viewport of VIEWPORTS.toReversed()) {
      await dashboard.page.setViewportSize(viewport);
      await auditPage(dashboard.page);
    }
  }

  beforeAll(async () => {
    projectId = await addProject(dashboard.server, "Shop");
    run = await runUntil(dashboard.server, "needs_attention", { projectId, name: "cleanup", titles: ["Delete"] });
  });

  test("an admin invites someone", async () => {
    const { page } = dashboard;
    await open("/people");
    await button("Invite").click();
    await page.getByLabel("Email").fill(EMAIL);
    await choose("Project", "Shop");
    await button("Create link").click();
    link = await shownOnce();
    await button("Done").click();
    await see(dashboard.region("Invitations")).toContainText(EMAIL);
    await audit();
  });

  test("the link makes their account, once", async () => {
    const { page } = dashboard;
    await page.goto(link);
    await page.getByLabel("Name").fill("Colleague");
    await page.getByLabel("Password").fill(ADMIN.password);
    await auditPage(page);
    await button("Create account").click();
    await see(dashboard.region("Needs you")).toContainText("cleanup");
    await page.goto(link);
    await see(dashboard.heading("This link does not work")).toBeVisible();
    dashboard.excuse(/404/);
  });

  test("a viewer gets no control that would be refused", async () => {
    const { page } = dashboard;
    const controls =
      /^(Approve|Reject|Stop|Resume|Add|Edit|Delete|Remove|Test this|Actions for|More about|Dismiss|Import|New|Save|Steer|Restart|Drain|Pause|Set)\b/;
    const tabs = [
      "prds",
      "prompt",
      "budget",
      "learnings",
      "variables",
      "test",
      "members",
      "repository",
      "settings",
    ].map((tab) => `/projects/${projectId}?tab=${tab}`);
    for (const path of [
      "/",
      "/projects",
      "/fleet",
      "/workflows",
      `/runs/${run.id}`,
      `/runs/${run.id}/stories/US-1`,
      ...tabs,
    ]) {
      await open(path);
      await see(button("Colleague")).toBeVisible();
      await see(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
      expect(await page.getByRole("button", { name: controls, disabled: false }).allInnerTexts(), path).toEqual([]);
      await see(page.getByRole("link", { name: /^(People|New run)$/ })).toHaveCount(0);
    }
    await see(page.locator("[data-setting=agentCommand]").getByRole("textbox")).toBeDisabled();
  });

  test("an open page follows each change of role", async () => {
    await open(`/runs/${run.id}`);
    await setRole("member");
    await see(button("Reject")).toBeVisible();
    await see(button("Approve")).toHaveCount(0);
    await setRole("maintainer");
    await see(button("Approve")).toBeVisible();
    await setRole(null);
    await see(dashboard.alert()).toContainText("Not found");
    await see(dashboard.page.getByText("cleanup")).toHaveCount(0);
    dashboard.excuse(/404/);
  });

  test("a maintainer adds a member", async () => {
    const { page } = dashboard;
    await setRole("maintainer");
    await open(`/projects/${projectId}?tab=members`);
    await button("Add someone").click();
    await page.getByLabel("Email").fill(ADMIN.email);
    await button("Add").click();
    await choose("Role of Admin", "Member");
    await see(page.getByRole("combobox", { name: "Role of Admin" })).toHaveText("Member");
    await audit();
  });

  test("they sign a command in, and make and revoke a token", async () => {
    const { page, server } = dashboard;
    const login = JSON.parse((await post(server, "/api/login/start", { name: "Laptop" })).text);
    await open("/authorize");
    await page.getByLabel("Code").fill(login.code);
    await button("Continue").click();
    await see(page.getByText("Laptop, at 127.0.0.1")).toBeVisible();
    await auditPage(page);
    await button("Allow").click();
    await see(page.getByText("The command is signed in")).toBeVisible();
    expect(JSON.parse((await post(server, "/api/login/collect", login)).text).token).toMatch(/^rfp_/);

    await open("/account");
    await button("New token").click();
    await page.getByLabel("Name").fill("Nightly");
    await button("Create token").click();
    const headers = { authorization: `Bearer ${await shownOnce()}` };
    await button("Done").click();
    const status = async () => (await post(server, "/api/trpc/account.me", undefined, headers)).status;
    expect(await status()).toBe(200);
    await audit();
    await page.getByRole("article", { name: "Nightly" }).getByRole("button").click();
    await page.getByRole("alertdialog").getByRole("button", { name: "Revoke" }).click();
    await see(page.getByRole("article")).toHaveCount(1);
    expect(await status()).toBe(401);
  });

  test("deactivation sends their open page to the login", async () => {
    await open("/account?tab=sign-in");
    await see(dashboard.page.getByText("This browser")).toBeVisible();
    await audit();
    await dashboard.server.api.people.update.mutate({ email: EMAIL, isActive: false });
    await see(dashboard.heading("Sign in to Ralph Fleet")).toBeVisible();
    dashboard.excuse(/401/);
  });
});
