import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { addPerson } from "../access/team";
import { git, waitFor } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";
import { checkout } from "./run-fixtures/checkout";
import { DONE, keyAnsweredWith, prdOf, startRun, startScriptedServer } from "./run-fixtures/runs";

const FINISH = `echo done > "$RALPH_STORY_ID.txt"; echo '${DONE}'`;
const storiesOf = (...ids) => ids.map((id) => ({ id, title: `Write ${id}` }));

describe.skipIf(!canBrowse)("the run page", () => {
  const dashboard = shareDashboard({}, startScriptedServer);
  const { button, region, open } = dashboard;
  const header = () => dashboard.page.getByRole("main").locator("header");
  const rows = () => dashboard.page.getByRole("list", { name: "Stories" }).getByRole("listitem");
  const press = (key) => dashboard.page.keyboard.press(key);

  test("shows every view at both widths, keeps it in the address, and takes keys", async () => {
    const { page, server } = dashboard;
    const run = await startRun(server, checkout);
    await run.reaches("needs_attention");
    const landmarks = {
      Stories: () => rows().filter({ hasText: "Email a receipt" }).getByRole("img", { name: "Blocked" }),
      Graph: () => region("Dependency graph").getByRole("button", { name: /US-004/ }),
      Timeline: () => region("Timeline by slot").getByRole("button", { name: /US-001: checks/ }),
      Changes: () => page.getByText("item.quantity ??"),
      Activity: () => region("Activity").getByText("The run needs a person"),
      Workflow: () => region("Workflow").getByText("Resolve conflicts"),
    };
    for (const viewport of VIEWPORTS.toReversed()) {
      await page.setViewportSize(viewport);
      await open(run.path);
      for (const [tab, landmark] of Object.entries(landmarks)) {
        await page.getByRole("tab", { name: tab }).click();
        await see(landmark().first()).toBeVisible();
        await auditPage(page);
      }
    }
    await see(page).toHaveTitle("checkout · Needs attention · Ralph Fleet");
    await page.reload();
    await see(page.getByRole("tab", { name: "Workflow", selected: true })).toBeVisible();
    await press("v");
    await see(rows()).toHaveCount(6);
    await press("k");
    await see(region("Live output")).toContainText("src/discounts.js");
    await page.getByLabel("Filter the stories").fill("failed");
    await see(rows()).toHaveText([/US-005/]);

    await open(`${run.path}?view=timeline`);
    // US-002 has one round of checks, whichever slots the rounds of US-001 fell to.
    await region("Timeline by slot")
      .getByRole("button", { name: /US-002: checks/ })
      .click();
    await see(region("Live output").getByRole("button", { name: /Checks/, pressed: true })).toBeVisible();
    await see(region("Live output")).toContainText("adds up the prices");
    await see(region("Live output")).toContainText("Passed: Tests");

    await page.setViewportSize(VIEWPORTS[1]);
    await open(`${run.path}?view=graph`);
    await see(region("Dependency graph")).toBeInViewport({ ratio: 0.9 });
    await page.setViewportSize(VIEWPORTS[0]);
  });

  test("has the run in its HTML for those who may see it, and loads a view's code when that is opened", async () => {
    const { server, browser } = dashboard;
    const script = { A: [[{ write: "a.txt", text: "a" }, { say: `A is **written**. ${DONE}` }]] };
    const run = await startRun(server, { stories: storiesOf("A"), script });
    await run.reaches("completed");
    const html = await (await browser.context.request.get(run.path)).text();
    expect(html).toContain(">Write A<");
    expect(html).toContain("<strong>written</strong>");
    const { headers } = await addPerson(server, "outsider");
    const refused = await fetch(server.url + run.path, { headers });
    expect([refused.status, /Write A|written/.test(await refused.text())]).toEqual([200, false]);

    const page = await browser.context.newPage();
    const scripts = [];
    page.on("request", (request) => scripts.push(...(/(?<=_next\/)static.*\.js/.exec(request.url()) ?? [])));
    // Words that only the code of that part has.
    const openers = {
      "Dependency graph": () => page.getByRole("tab", { name: "Graph" }).click(),
      "Timeline by slot": () => page.getByRole("tab", { name: "Timeline" }).click(),
      "No file changed": () => page.getByRole("tab", { name: "Changes" }).click(),
      "Limits and pace": () => page.keyboard.press("s"),
    };
    function loaded() {
      const code = scripts.map((path) => readFileSync(join(packageRoot, ".next", path), "utf8")).join();
      return Object.keys(openers).filter((words) => code.includes(words));
    }
    await page.goto(run.path);
    await see(page.getByRole("button", { name: "More about the run" })).toBeVisible();
    for (const [index, [words, openPart]] of Object.entries(openers).entries()) {
      expect(loaded()).toEqual(Object.keys(openers).slice(0, index));
      await openPart();
      await waitFor(() => loaded().includes(words));
    }
    await page.close();
  });

  test("streams the agent's words without a click, then pauses, resumes and aborts", async () => {
    const agentCommand = 'i=0; while :; do i=$((i+1)); echo "tick $i"; sleep 0.1; done';
    const run = await startRun(dashboard.server, { stories: storiesOf("A"), settings: { agentCommand } });
    await open(run.path);
    await see(dashboard.page.getByText("Scripted agent")).toBeVisible();
    const lastLine = region("Live output").locator("[data-line]").last();
    await see(lastLine).toContainText("tick");
    const seen = await lastLine.textContent();
    await see(lastLine).not.toHaveText(seen);

    await press("p");
    await see(header()).toContainText("Pausing…");
    await waitFor(async () => (await run.read()).run.intent === "pause");
    await button("Resume").click();
    await waitFor(async () => (await run.read()).run.intent === "run");
    await button("Stop").click();
    await button("Abort now").click();
    await see(header()).toContainText("Stopped");
    expect((await run.read()).run.reasonCode).toBe("aborted");
  });

  test("tries again at once while it waits for the provider", async () => {
    const { page, server } = dashboard;
    const variables = await keyAnsweredWith(429);
    const run = await startRun(server, {
      stories: storiesOf("A"),
      script: {},
      variables,
      settings: { maxCostUsd: 2.5 },
    });
    await open(run.path);
    await see(page.getByText("/ $2.50")).toBeVisible();
    await button("Retry now").click();
    await see(region("Live output").getByRole("button", { name: /Iteration/ })).toHaveCount(2);
    await run.abort();
  });

  test("raises a limit in place, and hands out the branch as a bundle", async () => {
    const { page, server } = dashboard;
    const run = await startRun(server, {
      stories: storiesOf("A", "B"),
      settings: { agentCommand: FINISH, maxIterations: 1 },
    });
    await open(run.path);
    await page.getByLabel("Iteration limit").fill("1");
    await see(button("Raise and go on")).toBeDisabled();
    await page.getByLabel("Iteration limit").fill("7");
    await button("Raise and go on").click();
    await see(header()).toContainText("Completed");
    await see(page.getByText("2 / 7")).toBeVisible();

    await button("Get the branch").click();
    await see(page.getByRole("dialog")).toContainText("ralph-fleet fetch ");
    await auditPage(page);
    const downloading = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download a git bundle" }).click();
    const { branch, head } = (await run.read()).run;
    git(run.repository, "fetch", await (await downloading).path(), `${branch}:${branch}`);
    expect(git(run.repository, "rev-parse", branch)).toBe(head);
    expect(git(run.repository, "show", `${branch}:B.txt`)).toBe("done");
  });

  test("lets the agent repair a red base, whose output it shows", async () => {
    const checks = [{ command: "cat A.txt" }];
    const run = await startRun(dashboard.server, {
      stories: storiesOf("A"),
      settings: { agentCommand: FINISH, checks },
    });
    await open(run.path);
    await see(region("Live output")).toContainText("A.txt: No such file");
    await button("Let the agent repair them").click();
    await see(header()).toContainText("Completed");
  });

  test("takes a new key after a refused login", async () => {
    const script = { A: [[{ write: "a.txt", text: "a" }, { say: DONE }]] };
    const variables = await keyAnsweredWith(401);
    const run = await startRun(dashboard.server, { stories: storiesOf("A"), script, variables });
    await open(run.path);
    await dashboard.page.getByLabel("New key").fill("an-accepted-dummy-key");
    await button("Use this key").click();
    await see(header()).toContainText("Completed");
  });

  test("changes the agent and the pace, retries what failed, and takes a follow-up", async () => {
    const { page, server } = dashboard;
    const settings = { agentCommand: "exit 3", maxFailures: 1, idleTimeoutMs: 3_661_000 };
    const run = await startRun(server, { stories: storiesOf("A"), settings });
    await open(run.path);
    await see(header()).toContainText("Failed");

    await press("s");
    await page.getByLabel("Delay between iterations").fill("5");
    await see(button("Save")).toBeDisabled();
    await page.getByLabel("Delay between iterations").fill("50ms");
    await auditPage(page);
    await button("Save").click();
    await see(page.getByRole("dialog")).toBeHidden();
    await press("a");
    await page.getByLabel("Agent command").fill(FINISH);
    await button("Save").click();
    await button("Retry failed stories").click();
    await see(header()).toContainText("Completed");
    expect((await run.read()).settings).toMatchObject({ delayMs: 50, idleTimeoutMs: 3_661_000 });

    await press("u");
    await page.getByLabel("What should the agent do?").fill("Add a changelog");
    await button("Send").click();
    await see(rows().filter({ hasText: "Add a changelog" }).getByRole("img", { name: "Done" })).toBeVisible();

    await open(`${run.path}?story=A`);
    await button("Actions for A").click();
    await page.getByRole("menuitem", { name: "Redo" }).click();
    await button("Redo").click();
    await see(region("Live output").getByRole("button", { name: "Iteration 3" })).toBeVisible();
    await see(rows().getByRole("img", { name: "Done" })).toHaveCount(3);
  });

  test("narrows a run over several PRDs to one of them", async () => {
    const prds = { "web.json": prdOf("web", storiesOf("W1", "W2")), "api.json": prdOf("api", storiesOf("A1")) };
    const run = await startRun(dashboard.server, { prds, settings: { agentCommand: FINISH } });
    await open(run.path);
    await see(rows()).toHaveCount(3);
    await press("f");
    await dashboard.page.getByRole("option", { name: "api" }).click();
    await see(rows()).toHaveText([/A1/]);
    await see(dashboard.page).toHaveURL(/prd=api\.json/);
  });

  test("draws only a part of 2,000 stories, and reaches the last", async () => {
    const stories = Array.from({ length: 2000 }, (_, n) => ({
      id: `S${n}`,
      title: `Story ${n}`,
      dependsOn: n < 40 ? [] : [`S${n - 40}`],
    }));
    const run = await startRun(dashboard.server, { stories, once: true, settings: { agentCommand: FINISH } });
    await open(`${run.path}?story=S1999`);
    await see(rows().last()).toContainText("Story 1999");
    expect(await rows().count()).toBeLessThan(100);
    await press("v");
    const nodes = region("Dependency graph").getByRole("button");
    await see(nodes.filter({ hasText: "Story 1999" })).toBeInViewport();
    expect(await nodes.count()).toBeLessThan(200);
  });

  test("says when there is no such run", async () => {
    await open("/runs/nothing");
    await see(dashboard.alert()).toContainText('There is no run "nothing"');
    dashboard.excuse(/404/);
  });
});
