import { EventEmitter, once } from "node:events";
import { expect as baseExpect } from "@playwright/test";
import { openBrowser, startServer } from "../support";
import { DUMMY_KEY, expectProvenBranch, makeCheckout, STORIES, startModel, startRun, stateOf } from "./three-stories";

const expect = baseExpect.configure({ timeout: 60_000 });

// The last story waits for the browser, so whatever the page shows of it has arrived live.
const browserSaw = new EventEmitter();
const gates = { "US-001": once(browserSaw, "first"), "US-003": once(browserSaw, "last") };
const model = await startModel({ beforeClaim: (story) => gates[story] });
const server = await startServer({ slots: 2 });
const { page, errors, close } = await openBrowser(server);
try {
  const checkout = makeCheckout();
  const before = stateOf(checkout);
  const run = await startRun(server, checkout, model);

  await page.goto(`/runs/${run}`);
  const body = page.locator("body");
  for (const story of STORIES) await expect(body).toContainText(story);
  await expect(body).toContainText('Writing "one" now.');
  browserSaw.emit("first");
  await expect(body).toContainText('Writing "three" now.');
  browserSaw.emit("last");

  const summary = await expectProvenBranch(server, run, checkout, before);
  expect(summary.stories.map((story) => story.iterations)).toEqual([1, 2, 1]);
  // Four iterations, each billed 1,000 tokens in at $3 a million and 100 out at $15.
  expect(summary.costUsd).toBeCloseTo(4 * 0.0045, 4);
  await expect(page.getByText("Completed", { exact: true }).first()).toBeVisible();
  expect(errors).toEqual([]);

  const { stdout: log } = await server.cli(["logs", run, "--raw"]);
  expect(log).toContain("US-002 with [redacted]");
  expect(log).not.toContain(DUMMY_KEY);
} finally {
  await close();
  await server.stop();
  await model.stop();
}
