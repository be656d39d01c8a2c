import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatClock } from "@/core/format";
import { describeForecast, forecastRun } from "@/core/money/forecast";
import { formatSpend, NO_SPEND } from "@/core/money/spend";
import { findPayer } from "@/core/profiles/payer";
import { libraryPrices } from "@/server/money/prices";

describe("the price library", () => {
  test.each(["claude-sonnet-4-5", "claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4-5"])(
    "knows %s",
    async (model) => {
      expect(await libraryPrices(model)).toEqual({ fresh: 3, cacheRead: 0.3, cacheWrite: 3.75, output: 15 });
    },
  );

  test.each(["no-such-model", "nobody/no-such-model", "/", "("])("has no price for %s", async (model) => {
    expect(await libraryPrices(model)).toBeNull();
  });
});

test.each([
  [null, {}, "unknown"],
  [0, { unpriced: 1, subscriptionIterations: 1 }, "unknown"],
  [1.5, {}, "$1.50"],
  [1.5, { estimatedUsd: 1, unpriced: 1 }, "~$1.50+"],
])("a cost of %s with %o reads %s", (usd, notes, text) => {
  expect(formatSpend(usd, { ...NO_SPEND, ...notes })).toBe(text);
});

test("a time names its day unless that is today", () => {
  const [night, morning] = [new Date(2027, 0, 4, 2), new Date(2027, 0, 4, 9)].map(Number);
  expect([formatClock(morning, night), formatClock(morning, night - 86_400_000)]).toEqual([
    "09:00",
    "09:00 on Mon Jan 04",
  ]);
});

describe("a forecast", () => {
  test("says when there is no history, and when it holds no costs", () => {
    expect(describeForecast(forecastRun([], 3, 3))).toMatch(/^None yet/);
    expect(describeForecast(forecastRun([{ costUsd: null, workMs: 60_000 }], 1, 1))).toMatch(
      /^An unknown cost, and 30s to /,
    );
  });

  test("holds about four runs in five of stories like the earlier ones", () => {
    // Skewed, as real costs are.
    const costs = fc
      .sample(fc.noBias(fc.integer({ min: 1, max: 1000 })), { seed: 1, numRuns: 15_000 })
      .map((n) => n ** 2 / 1e5);
    let inside = 0;
    for (let trial = 0; trial < 500; trial++) {
      const past = costs.splice(0, 20).map((costUsd) => ({ costUsd, workMs: 1 }));
      const actual = costs.splice(0, 10).reduce((sum, usd) => sum + usd);
      const { low, high } = forecastRun(past, 10, 10).costUsd;
      if (actual >= low && actual <= high) inside++;
    }
    expect(inside / 500).toBeGreaterThan(0.72);
    expect(inside / 500).toBeLessThan(0.88);
  });
});

describe("who pays", () => {
  const recipe = { agent: "claude", model: null, credentialId: null };
  const stored = (id, fields) => ({
    ...{ id, name: id, key: id, agent: "claude", kind: "api_key", provider: null, ownerId: "me", ownerName: "Me" },
    ...{ isShared: false, workerId: null, baseUrl: null, maintained: null, ...fields },
  });
  const variable = (name, key) => [{ name, key: () => key }];
  const none = {
    runId: "r",
    projectId: "p",
    personId: "me",
    credentials: [],
    runVariables: [],
    projectVariables: [],
    workersWithLogin: () => ["laptop", "box"],
  };

  test("is the run's key, the starter's own, the project's, then a shared one, and never another's private one", () => {
    const others = [stored("private", { ownerId: "you" }), stored("shared", { ownerId: "you", isShared: true })];
    const means = {
      ...none,
      credentials: [...others, stored("own")],
      runVariables: variable("CLAUDE_CODE_OAUTH_TOKEN", "run"),
      projectVariables: variable("ANTHROPIC_API_KEY", "project"),
    };
    const fewer = [
      {},
      { runVariables: [] },
      { credentials: others },
      { projectVariables: [] },
      { credentials: others.slice(0, 1) },
    ];
    const found = fewer.map((less) => findPayer(recipe, Object.assign(means, less)));
    expect(found.map(({ key }) => key)).toEqual(["run", "own", "project", "shared", undefined]);
    expect(found.map(({ billing }) => billing).slice(0, 2)).toEqual(["subscription", "api"]);
    expect(findPayer({ ...recipe, credentialId: "private" }, means).problem).toContain("no longer shared");
  });

  test("is a worker's login only for its owner, on that worker", () => {
    const credentials = [stored("login", { kind: "worker_login", workerId: "laptop" })];
    expect(findPayer(recipe, { ...none, credentials })).toMatchObject({ workerId: "laptop", billing: "subscription" });
    expect(findPayer(recipe, { ...none, credentials, personId: "you" }).problem).toContain("no credential");
    expect(findPayer(recipe, { ...none, credentials, personId: null })).toMatchObject({
      source: "worker",
      workerId: "box",
    });
    expect(
      findPayer(recipe, { ...none, credentials, personId: null, workersWithLogin: () => ["laptop"] }),
    ).toHaveProperty("problem");
  });

  test("is never one provider's key for another's model", () => {
    const means = {
      ...none,
      credentials: ["anthropic", "openai"].map((provider) => stored(provider, { agent: "opencode", provider })),
    };
    const payer = (model, credentialId = null) => findPayer({ agent: "opencode", model, credentialId }, means);
    expect([payer("openai/gpt-5").key, payer("anthropic/claude-haiku-4-5").key]).toEqual(["openai", "anthropic"]);
    expect(payer("openai/gpt-5", "anthropic")).toHaveProperty("problem");
    expect(payer("ollama/local").billing).toBe("none");
  });
});
