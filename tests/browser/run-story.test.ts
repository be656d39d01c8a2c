import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { storyPath } from "@/core/page-paths";
import { waitFor } from "../support";
import { failingOnce } from "../support/failing-once";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";
import { checkout } from "./run-fixtures/checkout";
import { DONE, startRun, startScriptedServer } from "./run-fixtures/runs";

describe.skipIf(!canBrowse)("the story page", () => {
  const dashboard = shareDashboard({}, startScriptedServer);
  const { button, region, open } = dashboard;
  const header = () => dashboard.page.getByRole("main").locator("header");
  const link = (name) => dashboard.page.getByRole("link", { name });
  let run = null;

  async function promptsOf(key) {
    const iterations = (await run.jobs(key)).filter((job) => job.iteration);
    const answers = await Promise.all(
      iterations.map(({ id }) => dashboard.server.api.evidence.prompt.query({ jobId: id })),
    );
    return answers.map(({ prompt }) => prompt);
  }

  async function act(key, label) {
    await button(`Actions for ${key}`).click();
    await dashboard.page.getByRole("menuitem", { name: label }).click();
  }

  beforeAll(async () => {
    run = await startRun(dashboard.server, checkout);
    await run.reaches("needs_attention");
  });

  test.each(VIEWPORTS.toReversed())("shows a story's evidence and each attempt at $width", async (viewport) => {
    const { page } = dashboard;
    await page.setViewportSize(viewport);
    await open(storyPath(run.id, "US-001"));
    await see(region("Criteria")).toContainText("only the checks vouch");
    await see(region("Checks")).toContainText("advisory");
    await see(region("Attempts").getByRole("listitem")).toHaveText([
      /Iteration 1/,
      /Failed: Tests/,
      /Iteration 2/,
      /Passed: Tests/,
    ]);
    await see(page.getByText(/fresh · 122K cache read · 3.8K output/)).toBeVisible();
    await region("Changes")
      .getByRole("button", { name: /src\/cart\.js/ })
      .scrollIntoViewIfNeeded();
    await see(region("Changes").locator(".text-syntax-keyword").first()).toHaveText("export");
    await auditPage(page);

    await link("Prompt of Iteration 2").click();
    await see(dashboard.heading("Iteration 2")).toBeVisible();
    expect(await page.locator("pre").textContent()).toBe((await promptsOf("US-001"))[1]);
    await auditPage(page);

    await page.goBack();
    await link("Diff of Iteration 1").click();
    await see(page.getByRole("tabpanel")).toContainText("item.price * item.quantity, 0");

    await page.goBack();
    await link("Output of Checks").first().click();
    await page.getByRole("tab", { name: "results" }).click();
    await see(page.locator(".text-ansi-red", { hasText: "Some tests failed" }).first()).toBeVisible();
    await auditPage(page);
  });

  test("saves a kept file instead of showing it", async () => {
    await open(storyPath(run.id, "US-001"));
    const downloading = dashboard.page.waitForEvent("download");
    await link(/report\.html/).click();
    const download = await downloading;
    expect(download.suggestedFilename()).toBe("report.html");
    expect(readFileSync(await download.path(), "utf8")).toBe("<script>alert(1)</script>\n");
  });

  test("keeps comments over a reload, and sends them to the next prompt as one note", async () => {
    const { page } = dashboard;
    await open(`${storyPath(run.id, "US-003")}#changes`);
    await button("Comment on removed line 1").click();
    await page.keyboard.type("Keep this import");
    await button("Comment on removed line 3").click();
    await page.keyboard.type("Port this test");
    await page.reload();
    await see(page.getByLabel("Comment on test/legacy.test.js, line 3")).toHaveValue("Port this test");
    await auditPage(page);

    await button("Send to the agent").click();
    await see(page.getByText("2 comments")).toBeHidden();
    const prompt = await waitFor(async () => (await promptsOf("US-003"))[1]);
    expect(prompt).toMatch(
      /legacy\.test\.js, removed line 1.*node:test.*Keep this import.*removed line 3.*Port this test/s,
    );
    await run.reaches("needs_attention");
  });

  test("rejects a held change with a note, then approves it", async () => {
    await open(storyPath(run.id, "US-003"));
    await button("Reject").click();
    await dashboard.page.getByLabel("A note for the agent").fill("Think again about the basket");
    await dashboard.page.getByRole("dialog").getByRole("button", { name: "Reject" }).click();
    await waitFor(async () => (await promptsOf("US-003")).at(-1).includes("Think again about the basket"));
    await see(dashboard.page.getByRole("dialog")).toBeHidden();
    await button("Approve").click();
    await see(header()).toContainText("Done");
    await see(region("Changes")).toContainText("As they landed");
  });

  test("takes a story over, marks it done as unverified, and reverts another, naming its dependents", async () => {
    const { page } = dashboard;
    await open(storyPath(run.id, "US-005"));
    await act("US-005", "Take over");
    await see(page.getByRole("alertdialog")).toContainText(`ralph-fleet takeover ${run.id} US-005`);
    await button("Take over").click();
    await see(page.getByText(`ralph-fleet handback ${run.id} US-005`)).toBeVisible();
    await act("US-005", "Mark done");
    await button("Mark done").click();
    await see(header()).toContainText("Done, unverified");
    await run.reaches("completed");

    await open(storyPath(run.id, "US-002"));
    await act("US-002", "Revert");
    await see(page.getByRole("alertdialog")).toContainText("Stories that depend on it: US-004");
    await button("Revert").click();
    await waitFor(async () =>
      (await run.read()).stories.some(({ key, status }) => key === "REVERT-1" && status === "done"),
    );
  });

  test("shows a review's verdicts, and a check that was flaky", async () => {
    const verdicts = [{ criterion: 1, met: true, evidence: "a.txt holds the greeting" }];
    const { command: shaky, allowedHosts } = await failingOnce();
    const reviewed = await startRun(dashboard.server, {
      stories: [{ id: "A", title: "Greet", acceptanceCriteria: ["It says hello"] }],
      script: {
        A: [[{ write: "a.txt", text: "hello" }, { say: DONE }]],
        "review A": [[{ say: `<verdicts>${JSON.stringify(verdicts)}</verdicts>` }]],
      },
      settings: { review: true, allowedHosts, checks: [{ name: "Shaky", command: `[ ! -f a.txt ] || ${shaky}` }] },
    });
    await open(storyPath(reviewed.id, "A"));
    const criterion = region("Criteria").getByRole("listitem");
    await see(criterion).toHaveText("It says helloa.txt holds the greeting");
    await see(criterion.getByRole("img", { name: "Met", exact: true })).toBeVisible();
    await see(region("Checks").getByRole("listitem")).toContainText("Shakyflaky");
  });

  test("opens a story whatever its key holds", async () => {
    const keys = ["a/b?c#d %41 é", "..", "100%", "<b>"];
    const stories = keys.map((id, index) => ({ id, title: `Title ${index}` }));
    const odd = await startRun(dashboard.server, { stories, once: true, settings: { agentCommand: "true" } });
    await open(odd.path);
    await link(`Open ${keys[0]}`).click();
    for (const [index, key] of keys.entries()) {
      await see(dashboard.heading(`Title ${index}`)).toBeVisible();
      await dashboard.page.reload();
      await see(dashboard.heading(key)).toBeVisible();
      await see(region("Criteria")).toBeVisible();
      await dashboard.page.keyboard.press("j");
    }
  });
});
