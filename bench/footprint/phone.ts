import type { BrowserContext } from "@playwright/test";

export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true };

/** Lighthouse's mobile profile. */
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
const CPU_SLOWDOWN = 4;

interface Paint extends PerformanceEntry {
  element: Element | null;
}

/** Opens the page with an empty cache, and waits until it is live and loads nothing more. */
export async function openOnPhone(context: BrowserContext, path: string) {
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  let bytes = 0;
  devtools.on("Network.loadingFinished", ({ encodedDataLength }) => {
    bytes += encodedDataLength;
  });
  await devtools.send("Network.enable");
  await devtools.send("Network.clearBrowserCache");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  await page.goto(path, { timeout: 120_000 });
  await page.getByRole("status", { name: "Connection: Live" }).waitFor({ timeout: 120_000 });
  const liveMs = await page.evaluate(() => performance.now());
  await page.getByRole("log").locator("[data-line]:not([data-missing])").last().waitFor({ timeout: 120_000 });
  for (let seen = -1; seen !== bytes; await page.waitForTimeout(2_000)) seen = bytes;
  const largest = await page.evaluate(async () => {
    const paints = await new Promise<PerformanceEntryList>((resolve) =>
      new PerformanceObserver((list) => resolve(list.getEntries())).observe({
        type: "largest-contentful-paint",
        buffered: true,
      }),
    );
    const { startTime, element } = paints.at(-1) as Paint;
    return { paintMs: startTime, text: element?.closest("main") ? element.textContent : null };
  });
  await page.close();
  if (!largest.text) throw new Error("The largest paint is nothing that the page of the run still shows.");
  return { paintMs: largest.paintMs, text: largest.text, liveMs, kilobytes: bytes / 1_000 };
}
