import AxeBuilder from "@axe-core/playwright";
import { expect } from "vitest";

export const VIEWPORTS = [
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
];

/** Fails on a serious accessibility finding, and on a page that scrolls sideways. */
export async function auditPage(page) {
  // A colour in mid-transition has no meaningful contrast.
  await page.emulateMedia({ reducedMotion: "reduce" });
  // An earlier audit has left axe in the page, and compiled.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? "void 0" : undefined;
  const { violations } = await new AxeBuilder({ page, axeSource })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect(findings, page.url()).toEqual([]);

  const tooWide = await page
    .locator("html, main")
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName));
  expect(tooWide, `${page.url()} scrolls sideways`).toEqual([]);
}
