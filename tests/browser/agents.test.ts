import { afterAll, describe, expect, test } from "vitest";
import { startScenario } from "../engine/scenario";
import { pathWithStandIn, startProvider } from "../money/provider";
import { startServer, temporaryFolder, writeFiles } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("agents and money in the dashboard", async () => {
  const provider = await startProvider();
  afterAll(provider.stop);
  const env = { PATH: pathWithStandIn(), HOME: temporaryFolder("user") };
  const app = shareDashboard({ timezoneId: "UTC" }, () => startServer({ env }));
  const { button, choose, open, region } = app;
  const fill = (label, text) => app.page.getByRole("dialog").getByLabel(label, { exact: true }).fill(text);
  const item = (name) => app.page.getByRole("listitem", { name, exact: true });
  async function audit() {
    for (const viewport of VIEWPORTS.toReversed()) {
      await app.page.setViewportSize(viewport);
      await auditPage(app.page);
    }
  }

  test("a credential and a profile are added, and the page says what is billed and installed", async () => {
    await open("/agents");
    await button("Add credential").click();
    await choose("Kind", "Subscription token");
    await see(app.page.getByRole("dialog")).toContainText("claude setup-token");
    await choose("Kind", "API key");
    await fill("Name", "Work <b>key</b>");
    await fill("Key or token", "key-of-work");
    await fill("Address", provider.url);
    await button("Save").click();
    await see(item("Work <b>key</b>")).toContainText("Private");

    await button("Add profile").click();
    await fill("Name", "claude");
    await fill("Model", "claude-haiku-4-5");
    await button("Save").click();
    await see(app.page.getByRole("dialog").getByRole("alert")).toContainText("an agent's own name");
    app.excuse(/status of 400/);
    await fill("Name", "cheap");
    await button("Save").click();
    await see(item("cheap")).toContainText(`Billed by the token: Admin's credential "Work <b>key</b>"`);

    await app.page.getByRole("tab", { name: "Installed" }).click();
    await see(item("Claude Code")).toContainText(/1\.2\.3.*Not signed in/);
    await audit();
    await app.page.getByRole("tab", { name: "Prices" }).click();
    await button("Edit claude-haiku-4-5").click();
    await fill("Output", "7.5");
    await button("Save").click();
    await see(item("claude-haiku-4-5")).toContainText(/Set here.*\$1.*\$7\.5/);
    await audit();
  });

  test("a run at a limit says until when, goes on at a click, and counts against its project's budget", async () => {
    provider.refusals.set("key-of-work", 429);
    await app.server.api.profile.save.mutate({ name: "strong", agent: "claude", model: "claude-opus-4-5" });
    const settings = { agentCommand: null, profile: "cheap", maxCostUsd: 0.3 };
    const run = await startScenario(app.server, { stories: ["A", "B", "C"], settings });
    const { projectId } = run.input;
    await open("/agents");
    await see(item("Work <b>key</b>")).toContainText("is rate limited");
    await audit();
    await open(`/runs/${run.run}`);
    const clock = new Date((await run.get()).run.waitingUntil).toISOString().slice(11, 16);
    await see(app.page.getByText(`Waiting until ${clock}`)).toBeVisible();
    await audit();
    provider.refusals.clear();
    await button("Retry now").click();
    await see(button("Raise and go on")).toBeVisible();
    await see(app.page.getByText(/Billed by the token: .* Tokens: 2K fresh · 800 cache read/)).toBeVisible();

    await app.page.keyboard.press("a");
    await choose("Profile", "strong");
    await button("Save").click();
    await see(app.page.getByRole("dialog")).toBeHidden();
    expect((await run.get()).settings).toMatchObject({ profile: "strong", model: null });

    await open(`/runs/${run.run}/stories/C`);
    await button("Actions for C").click();
    await app.page.getByRole("menuitem", { name: "Choose its profile" }).click();
    await choose("Profile", "Claude Code");
    await button("Save").click();
    await see(app.page.getByRole("dialog")).toBeHidden();
    expect((await run.get()).settings.storyProfiles).toEqual({ C: "claude" });

    await open(`/projects/${projectId}?tab=budget`);
    await button("Set budget").click();
    await fill("US dollars a month", "0.6");
    await button("Save").click();
    await see(region("Monthly budget")).toContainText(/\$0\.50of \$0\.60.*Runs stop when the budget is spent/);
    await audit();
    await open("/insights?by=person");
    await see(item("Admin")).toContainText(/Fresh2K.*Cache write400.*Billed\$0\.50/);
    await audit();
    await open(`/new?project=${projectId}`);
    await see(region("Agent")).toContainText("Billed by the token");
    await see(region("Plan")).toContainText(/Forecast\$\d.* going by 2 earlier stories/);
  });

  test("a worker's login is assigned to a person", async () => {
    writeFiles(env.HOME, { ".codex/auth.json": JSON.stringify({ OPENAI_API_KEY: "the-login-of-the-worker" }) });
    await app.server.cli(["agent", "share-login", "codex"]);
    await open("/agents");
    await app.page.getByRole("tab", { name: "Installed" }).click();
    await button("Assign the login").click();
    await choose("Belongs to", "Admin");
    await button("Assign").click();
    await see(item("Codex")).toContainText("The login belongs to Admin.");
  });
});
