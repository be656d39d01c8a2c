import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CLIENT, startGitHub, startOidcProvider } from "../access/identity-providers";
import { lastAudit } from "../access/team";
import { ADMIN, startServer } from "../support";
import { auditPage } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

const verified = (email, rest) => ({ email, email_verified: true, ...rest });
const ACCOUNTS = {
  colleague: verified("colleague@allowed.example", { name: "Colleague" }),
  successor: verified("colleague@allowed.example"),
  contractor: verified("contractor@example.org", { groups: ["builders"] }),
  invited: verified("invited@example.org"),
  stranger: verified("stranger@example.org", { groups: ["visitors"] }),
  unverified: { email: ADMIN.email, email_verified: false },
};

describe.skipIf(!canBrowse)("single sign-on", () => {
  const dashboard = shareDashboard({}, () => startServer({ slots: 0 }));
  const { button, alert } = dashboard;
  let oidc = null;
  beforeAll(async () => {
    oidc = await startOidcProvider(`${dashboard.server.url}/api/auth/callback/oidc`, ACCOUNTS);
  });
  afterAll(() => oidc?.close());

  const people = async () => (await dashboard.server.api.people.list.query()).people;

  async function logInAtProvider(account) {
    await dashboard.page.getByLabel("Account", { exact: true }).fill(account);
    await button("Log in").click();
  }

  async function leaveFor(label) {
    await dashboard.page.goto("about:blank");
    await dashboard.browser.context.clearCookies();
    await dashboard.page.goto("/account");
    await button(`Continue with ${label}`).click();
  }

  async function arriveAs(account) {
    await leaveFor("Company");
    await logInAtProvider(account);
  }

  const seeAccountOf = (email) => see(dashboard.page.getByRole("main").getByText(email, { exact: true })).toBeVisible();

  test("an admin adds a provider, and hears at once of a wrong issuer", async () => {
    const { page, server } = dashboard;
    await dashboard.open("/people?tab=providers");
    await button("Add provider").click();
    await see(page.getByText(`${server.url}/api/auth/callback/oidc`)).toBeVisible();
    const fields = {
      "Name on the button": "Company",
      Issuer: `${oidc.issuer}/wrong`,
      "Client ID": CLIENT.clientId,
      "Client secret": CLIENT.clientSecret,
      "Allowed domains": "@Allowed.example",
      "Allowed groups": "builders, testers",
      "Extra scopes": "groups",
    };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await button("Save").click();
    await see(page.getByRole("dialog").getByRole("alert")).toContainText("status 404");
    await auditPage(page);
    await page.getByLabel("Issuer").fill(oidc.issuer);
    await button("Save").click();
    await see(page.getByRole("article", { name: "Company" })).toContainText("@allowed.example, builders");
    const shown = [await server.api.sso.list.query(), await lastAudit(server, "provider.saved")];
    expect(JSON.stringify(shown)).not.toContain(CLIENT.clientSecret);
    dashboard.excuse(/400/);
  });

  test.each(["colleague", "contractor"])("an allowed %s gets an account that is in no project", async (account) => {
    const { email } = ACCOUNTS[account];
    await arriveAs(account);
    await seeAccountOf(email);
    expect(await people()).toContainEqual(
      expect.objectContaining({ email, isAdmin: false, canCreateProjects: false, projects: [] }),
    );
    expect((await lastAudit(dashboard.server, "account.signed_in")).data).toEqual({ method: "oidc" });
  });

  test("an invitation is taken up through the provider", async () => {
    const { email } = ACCOUNTS.invited;
    await dashboard.server.api.people.invite.mutate({ email, canCreateProjects: true });
    await arriveAs("invited");
    await seeAccountOf(email);
    expect(await people()).toContainEqual(expect.objectContaining({ email, canCreateProjects: true }));
  });

  test.each([
    ["stranger", "no access here", "no access here"],
    ["unverified", "not verified", "not verified"],
    ["successor", "tied to another account", "tied to another account"],
    ["cancelled", "did not work", "access_denied"],
  ])("%s is turned away, which the history notes", async (account, message, reason) => {
    const before = await people();
    await arriveAs(account);
    await see(alert()).toContainText(message);
    expect((await dashboard.page.request.get("/api/trpc/account.me")).status()).toBe(401);
    expect(await people()).toEqual(before);
    await expect
      .poll(async () => (await lastAudit(dashboard.server, "account.sign_in_refused")).summary)
      .toContain(reason);
  });

  test("a deactivated account stays shut", async () => {
    await dashboard.server.api.people.update.mutate({ email: ACCOUNTS.contractor.email, isActive: false });
    await arriveAs("contractor");
    await see(alert()).toContainText("deactivated");
    await auditPage(dashboard.page);
  });

  test("someone who is signed in connects an account that has no verified address", async () => {
    const { page } = dashboard;
    await dashboard.browser.context.clearCookies();
    await page.goto("/account?tab=sign-in");
    await page.getByLabel("Email").fill(ADMIN.email);
    await page.getByLabel("Password").fill(ADMIN.password);
    await button("Sign in").click();
    await button("Connect").click();
    await logInAtProvider("unverified");
    await see(button("Disconnect")).toBeVisible();
    await arriveAs("unverified");
    await seeAccountOf(ADMIN.email);
  });

  test("GitHub lets in by team, under a verified address alone", async () => {
    const answers = {
      "/user": { id: 7, login: "octo", name: null },
      "/user/emails": [
        { email: ADMIN.email, primary: true, verified: false },
        { email: "octo@example.org", primary: false, verified: true },
      ],
      "/user/orgs": [{ login: "Acme" }],
      "/user/teams": [],
    };
    const { issuer, close } = await startGitHub(answers);
    onTestFinished(close);
    const provider = { id: "github", kind: "github", label: "GitHub", issuer, allowedGroups: ["Acme/web"] };
    await dashboard.server.api.sso.save.mutate({ ...provider, ...CLIENT });
    await leaveFor("GitHub");
    await see(alert()).toContainText("no access here");
    answers["/user/teams"] = [{ slug: "web", organization: { login: "Acme" } }];
    await leaveFor("GitHub");
    await seeAccountOf("octo@example.org");

    await dashboard.server.api.sso.remove.mutate({ providerId: "github" });
    await see(dashboard.heading("Sign in to Ralph Fleet")).toBeVisible();
    dashboard.excuse(/401/);
  });
});
