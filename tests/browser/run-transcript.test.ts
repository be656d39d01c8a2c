import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jobPath } from "@/core/page-paths";
import { waitFor } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";
import { checkout } from "./run-fixtures/checkout";
import { startRun, startScriptedServer } from "./run-fixtures/runs";

const ONE_STORY = [{ id: "A", title: "Print" }];

describe.skipIf(!canBrowse)("the transcript", () => {
  const dashboard = shareDashboard({}, startScriptedServer);
  const { button, open } = dashboard;
  const log = () => dashboard.page.getByRole("log");
  const line = (text) => log().getByText(text, { exact: true });

  /** The transcript of one iteration, once that has ended. */
  async function transcriptOf(options) {
    const run = await startRun(dashboard.server, { stories: ONE_STORY, once: true, ...options });
    const key = (options.stories ?? ONE_STORY)[0].id;
    const jobId = await run.firstIteration(key);
    await waitFor(async () => (await run.jobs(key))[0].endedAt);
    return (at?: number) => jobPath(run.id, jobId, at);
  }

  /** The number that each line in the page ends with. */
  const printedNumbers = () =>
    log().evaluate((element) => [...element.textContent.matchAll(/n=(\d+);/g)].map((match) => Number(match[1])));

  const firstInView = () =>
    log().evaluate((element) => {
      const { top } = element.getBoundingClientRect();
      const row = [...element.querySelectorAll("[data-line]")].find((one) => one.getBoundingClientRect().bottom > top);
      return Number(row?.dataset.line ?? -1);
    });

  test("shows messages, folded tool calls, edits and subagents at both widths", async () => {
    const { page } = dashboard;
    const path = await transcriptOf(checkout);
    for (const viewport of VIEWPORTS.toReversed()) {
      await page.setViewportSize(viewport);
      await open(path());
      await see(log().locator("strong")).toHaveText("quantities");
      await see(log().locator(".bg-diff-add")).toContainText("item.price * item.quantity");
      await see(log()).not.toContainText("Missing script");
      await log()
        .getByRole("button", { name: /npm run lint/ })
        .click();
      await see(log()).toContainText("Missing script");

      await see(log()).toContainText("There are no templates.");
      await see(log()).not.toContainText("**/*.html");
      await page.keyboard.press("t");
      const tree = page.getByRole("complementary", { name: "Subagents" });
      await see(tree.locator("li li")).toContainText("Check the templates");
      await tree.getByRole("radio", { name: "everything" }).click();
      await see(log()).toContainText("**/*.html");
      await auditPage(page);
      await tree.getByRole("radio", { name: "summary" }).click();
      await see(log()).not.toContainText("There are no templates.");
    }
    // A match is shown even where it lies in a folded result.
    await page.getByLabel("Search the log").fill('script: "lint"');
    await see(log().locator("[aria-current]")).toContainText('Missing script: "lint"');
    await see(log().locator("[aria-current] mark")).toHaveText('script: "lint"');
  });

  test("keeps hostile output as text, and loads nothing for it", async () => {
    const { page, server } = dashboard;
    const markup = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>';
    const say = `${markup}\n\n![pixel](${server.url}/pixel.png) [run](javascript:window.hacked=1) [out](/api/auth/signout)`;
    const steps = [{ say }, { write: "page.html", text: markup }, { say: ">".repeat(11_000) }];
    const path = await transcriptOf({ script: { A: [steps] } });
    const requested = [];
    page.on("request", (request) => requested.push(request.url()));
    await open(path(0));
    await see(log().getByRole("link", { name: "[image: pixel]" })).toHaveAttribute("rel", /noopener noreferrer/);
    await see(log().locator(".bg-diff-add")).toContainText(markup);
    await see(log().locator("[data-line]", { hasText: "pixel" })).toContainText(markup);
    await see(log().locator("img, script, a[href^=javascript], a[href*=signout]")).toHaveCount(0);
    await see(log()).toContainText(">".repeat(11_000));
    expect(await page.evaluate(() => window.hacked)).toBeUndefined();
    expect(requested.filter((url) => /pixel|\/x$/.test(url))).toEqual([]);
  });

  test("opens a long log at its end, and scrolls, searches, links and downloads all of it", async () => {
    const { page } = dashboard;
    const path = await transcriptOf({ settings: { agentCommand: "seq -f 'n=%.0f;' 1 300000" } });
    await open(path());
    await see(line("n=300000;")).toBeInViewport();
    expect((await printedNumbers()).length).toBeLessThan(500);

    await log().evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
    await see.poll(async () => Math.abs((await printedNumbers())[0] - 150_000)).toBeLessThan(1000);
    // Rows come and go around the view, yet every step moves it by just its own 30 lines.
    for (const direction of [1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1]) {
      await see(log().locator("[data-missing]")).toHaveCount(0);
      const before = await firstInView();
      await log().evaluate(async (element, by) => {
        element.scrollBy(0, by);
        for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      }, direction * 600);
      expect(await firstInView()).toBe(before + direction * 30);
    }
    await log().evaluate((element) => element.scrollTo(0, 0));
    await see(line("n=1;")).toBeInViewport();

    await page.getByLabel("Search the log").fill("77777;");
    await see(line("n=77777;")).toBeInViewport();
    await see(page.getByText("1 of 3")).toBeVisible();
    await button("Previous match").click();
    await see(line("n=277777;")).toBeInViewport();

    await log().getByRole("link", { name: "277780", exact: true }).click();
    await see(page).toHaveURL(/line=277780/);
    await page.reload();
    await see(log().locator("[aria-current]")).toContainText("n=277780;");
    await see(line("n=277780;")).toBeInViewport();

    const downloading = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download" }).click();
    const saved = readFileSync(await (await downloading).path(), "utf8");
    expect(saved === Array.from({ length: 300_000 }, (_, index) => `n=${index + 1};\n`).join("")).toBe(true);
  });

  test("lays out only the start of a line of a megabyte", async () => {
    const path = await transcriptOf({
      settings: { agentCommand: "head -c 1000000 /dev/zero | tr '\\0' x; echo; echo after" },
    });
    await open(path());
    await see(line("after")).toBeVisible();
    await see(button("Show more (996,000 characters left)")).toBeVisible();
    expect((await log().textContent()).length).toBeLessThan(5_000);
  });

  test("keeps to the end of output that comes faster than it is pushed", async () => {
    const agentCommand = "i=0; while :; do seq -f 'n=%.0f;' $((i+1)) $((i+20000)); i=$((i+20000)); sleep 0.5; done";
    const run = await startRun(dashboard.server, { stories: ONE_STORY, settings: { agentCommand } });
    const jobId = await run.firstIteration("A");
    await open(jobPath(run.id, jobId));
    const first = await waitFor(async () => (await printedNumbers())[0]);
    await see.poll(async () => (await printedNumbers())[0]).toBeGreaterThan(first + 50_000);
    await run.abort();
    await run.reaches("stopped");
    const { lineCount } = await dashboard.server.api.log.lines.query({ jobId, from: 0, count: 1 });
    await see(log().locator(`[data-line="${lineCount - 1}"]:not([data-missing])`)).toBeInViewport();
  });

  test("follows until scrolled, and has no gap or repeat after a dropped connection", async () => {
    const { page, server } = dashboard;
    let connection = null;
    let isCut = false;
    await page.routeWebSocket(/socket\.io/, (socket) => {
      if (isCut) return socket.close();
      connection = socket;
      socket.connectToServer();
    });
    const agentCommand = 'i=0; while :; do i=$((i+1)); echo "n=$i;"; sleep 0.05; done';
    const run = await startRun(server, { stories: ONE_STORY, settings: { agentCommand } });
    const jobId = await run.firstIteration("A");
    const lineCount = async () => (await server.api.log.lines.query({ jobId, from: 0, count: 1 })).lineCount;
    await open(jobPath(run.id, jobId));
    await see.poll(firstInView).toBeGreaterThan(10);
    await see(page.getByText(/Last output/)).toBeVisible();

    await log().hover();
    await page.mouse.wheel(0, -100);
    await see(button("Follow the output")).toBeVisible();
    const printed = await lineCount();
    await waitFor(async () => (await lineCount()) > printed + 20);
    expect(await log().evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight)).toBeGreaterThan(100);
    await button("Follow the output").click();
    await see(button("Follow the output")).toBeHidden();

    isCut = true;
    await connection.close();
    const atCut = await lineCount();
    await waitFor(async () => (await lineCount()) > atCut + 10);
    await run.abort();
    await run.reaches("stopped");
    const { lines } = await server.api.log.lines.query({ jobId, from: -5, count: 5 });
    const last = lines.findLast(({ stream }) => stream === "stdout").text;
    await see(line(last)).toBeHidden();

    isCut = false;
    await see(line(last)).toBeInViewport();
    await see(page.getByText("Cancelled", { exact: true })).toBeVisible();
    await see(log().locator("[data-missing]")).toHaveCount(0);
    const numbers = await printedNumbers();
    expect(numbers.length).toBeGreaterThan(30);
    expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));
  });
});
