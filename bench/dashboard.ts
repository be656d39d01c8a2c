import type { Locator, Page } from "@playwright/test";
import { jobPath } from "@/core/page-paths";
import { DONE, startRun } from "../tests/browser/run-fixtures/runs";
import { openBrowser, type TestServer } from "../tests/support";
import { choose, inScratch, percentile, report, startTable, withServer } from "./harness";

const ROUNDS = 5;
const FRAMES = 240;
const RUN_TIMEOUT_MS = 30 * 60_000;
/** The list and the graph hold all 2,000 stories. The timeline holds the jobs of those that were worked on. */
const WORKED_STORIES = Number(process.env.WORKED_STORIES ?? 200);
const ONE_STORY = [{ id: "A", title: "Print" }];

function reportTimes(what: string, figures: number[]): void {
  report(what, ...[0.5, 0.95, 1].map((share) => `${percentile(figures, share).toFixed(0)} ms`), figures.length);
}

/** From the start of a full page load until `selector` matches, by the page's own clock. */
async function timeOpening(page: Page, path: string, selector: string): Promise<number[]> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto("about:blank");
    await page.goto(path, { waitUntil: "commit" });
    const shown = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector);
    times.push(Number(await shown.jsonValue()));
  }
  return times;
}

/** The time of each frame while an element scrolls by a step a frame. */
function timeScrolling(box: Locator, left: number, top: number): Promise<number[]> {
  return box.evaluate(
    async (element, { frames, ...step }) => {
      const times = [];
      let last = await new Promise(requestAnimationFrame);
      while (times.length < frames) {
        element.scrollBy(step);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times;
    },
    { left, top, frames: FRAMES },
  );
}

const BENCHMARKS: Record<string, (server: TestServer, page: Page) => Promise<void>> = {
  async latency(server, page) {
    const agentCommand = `node -e 'setInterval(() => console.log("at " + Date.now()), 47)'`;
    const run = await startRun(server, { stories: ONE_STORY, settings: { agentCommand } });
    await page.goto(run.path);
    await page
      .getByRole("log")
      .getByText(/at \d+/)
      .first()
      .waitFor();
    const delays = await page.getByRole("log").evaluate(async (log) => {
      const since = Date.now();
      const seen = new Map<number, number>();
      await new Promise<void>((resolve) => {
        new MutationObserver(() => {
          const now = Date.now();
          for (const row of [...log.querySelectorAll("[data-line]")].slice(-30)) {
            const printed = Number(/at (\d{13})/.exec(row.textContent ?? "")?.[1]);
            if (printed > since && !seen.has(printed)) seen.set(printed, now - printed);
          }
          if (seen.size >= 400) resolve();
        }).observe(log, { childList: true, subtree: true });
      });
      return [...seen.values()];
    });
    await run.abort();
    reportTimes("A line, from the agent to the page", delays);
  },

  async transcript(server, page) {
    const agentCommand = "seq -f 'Line %.0f of a long transcript, about as wide as what a compiler prints' 1000000";
    const run = await startRun(server, { stories: ONE_STORY, once: true, settings: { agentCommand } });
    await run.reaches("stopped", RUN_TIMEOUT_MS);
    const jobId = await run.firstIteration("A");
    const row = (line: number) => `[data-line="${line}"]:not([data-missing])`;
    reportTimes("1,000,000 lines: open at the end", await timeOpening(page, jobPath(run.id, jobId), row(999_999)));
    reportTimes(
      "1,000,000 lines: open at line 500,000",
      await timeOpening(page, jobPath(run.id, jobId, 499_999), row(499_999)),
    );
    reportTimes("1,000,000 lines: a frame, scrolling 60 px", await timeScrolling(page.getByRole("log"), 0, -60));
    const searches = [];
    for (let round = 0; round < ROUNDS; round++) {
      const started = performance.now();
      await page.getByLabel("Search the log").fill(`Line ${999_000 + round} of`);
      await page.locator(`${row(998_999 + round)}[aria-current]`).waitFor();
      searches.push(performance.now() - started);
    }
    reportTimes("1,000,000 lines: find one near the end", searches);
  },

  async stories(server, page) {
    const stories = Array.from({ length: 2_000 }, (_, n) => ({
      id: `US-${n}`,
      title: `Story number ${n} of a very long plan`,
      dependsOn: [...new Set([n - 40, n - 40 - (n % 7)])].filter((other) => other >= 0).map((other) => `US-${other}`),
    }));
    const agentCommand = `echo done > "$RALPH_STORY_ID.txt"; echo '${DONE}'`;
    const run = await startRun(server, {
      stories,
      settings: { agentCommand, parallel: 4, maxIterations: WORKED_STORIES },
    });
    const { api } = server;
    while ((await api.run.list.query({ limit: 1 })).runs[0]?.endedAt === null) await page.waitForTimeout(500);
    const { done } = (await run.read()).run.storyCounts;
    if (done !== WORKED_STORIES) throw new Error(`${done} stories landed, not ${WORKED_STORIES}.`);
    const list = '[aria-label="Stories"]';
    const graph = '[aria-label="Dependency graph"]';
    const timeline = '[aria-label="Timeline by slot"]';

    reportTimes("2,000 stories: open the list", await timeOpening(page, `${run.path}?story=US-0`, `${list} li`));
    reportTimes("2,000 stories: a frame of the list", await timeScrolling(page.locator(list).locator(".."), 0, 60));
    reportTimes(
      "2,000 stories: open the graph",
      await timeOpening(page, `${run.path}?story=US-0&view=graph`, `${graph} button`),
    );
    reportTimes("2,000 stories: a frame of the graph", await timeScrolling(page.locator(graph), 30, 10));
    reportTimes(
      `2,000 stories, ${done} landed: open the timeline`,
      await timeOpening(page, `${run.path}?view=timeline`, `${timeline} path`),
    );
    for (let step = 0; step < 6; step++) await page.getByRole("button", { name: "Zoom in" }).click();
    reportTimes(
      `2,000 stories, ${done} landed: a frame of the timeline`,
      await timeScrolling(page.locator(timeline), 30, 0),
    );
  },
};

const parts = choose(BENCHMARKS, process.argv.slice(2));
startTable("Work", "Median", "p95", "Worst", "Samples");
await inScratch(() =>
  withServer(4, async (server) => {
    const { page, errors, close } = await openBrowser(server);
    try {
      for (const part of parts) await part(server, page);
      if (errors.length > 0) throw new Error(`The console has errors:\n${errors.join("\n")}`);
    } finally {
      await close();
    }
  }),
);
