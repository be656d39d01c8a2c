import fc from "fast-check";
import { expect, test } from "vitest";
import { readClaudeEvent } from "@/core/agents/claude-stream";
import { costOf, NO_TOKENS, settle, sumUsage } from "@/core/agents/spending";

const prices = { fresh: 1, cacheRead: 0.5, cacheWrite: 2, output: 4 };
const fresh = (count) => ({ ...NO_TOKENS, fresh: count });

test.each([
  ["its own figure, where it covers what was metered", fresh(10), 7, fresh(10), prices, 10, 7, "agent"],
  ["its own figure, with no gateway", fresh(10), 7, null, null, 10, 7, "agent"],
  ["its own figure and the price of what it left out", fresh(10), 7, fresh(15), prices, 15, 12, "estimate"],
  ["the same at its own rate, without prices", fresh(10), 7, fresh(20), null, 20, 14, "estimate"],
  ["its own figure, where it names no tokens", fresh(0), 7, fresh(15), prices, 15, 7, "agent"],
  ["the gateway's count, for an agent that was ended", null, null, fresh(15), prices, 15, 15, "estimate"],
  ["prices, where it says that tokens were free", fresh(10), 0, null, prices, 10, 10, "estimate"],
  ["unknown, without a figure or prices", fresh(10), 0, fresh(10), null, 10, null, null],
  ["unknown, when nothing was seen", null, null, null, prices, null, null, null],
])("the cost is %s", (_name, usage, reportedCost, metered, given, tokens, costUsd, costSource) => {
  const expected = { usage: tokens && fresh(tokens), costUsd, costSource };
  expect(settle({ usage, costUsd: reportedCost }, metered, given)).toEqual(expected);
});

test("Claude Code's dollars count without its tokens by model", () => {
  const [totals] = readClaudeEvent({ type: "result", total_cost_usd: 0.42, usage: { input_tokens: 10 } });
  expect(totals).toEqual({ type: "usage", of: "total", usage: fresh(10), costUsd: 0.42 });
});

test("each reply counts once, however many of them the agent reports", () => {
  const reply = fc.record({ fresh: fc.nat(999), cacheRead: fc.nat(999), cacheWrite: fc.nat(999), output: fc.nat(999) });
  const countsOnce = (replies, told) => {
    const [all, own] = [sumUsage(replies), sumUsage(replies.slice(0, told))];
    const settled = settle({ usage: own, costUsd: costOf(own, prices) }, all, prices);
    expect(settled).toMatchObject({ usage: all, costUsd: costOf(all, prices) });
  };
  fc.assert(fc.property(fc.array(reply), fc.nat(10), countsOnce), { seed: 1 });
});
