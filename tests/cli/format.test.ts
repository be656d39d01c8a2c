import { expect, test } from "vitest";
import { formatCost, formatDuration, parseDuration, pluralise } from "@/core/format";
import { looksSecret } from "@/core/secrets/looks-secret";

test("durations are read with their units, and never guessed", () => {
  const read = ["2h", "1h30m", "1H 30M", "90s", "500ms", "1.5m", "0"].map(parseDuration);
  expect(read).toEqual([7_200_000, 5_400_000, 5_400_000, 90_000, 500, 90_000, 0]);
  for (const text of ["", "30", "-5s", "1h30", "soon", "5 months"]) expect(parseDuration(text)).toBeNull();
});

test("durations, money and counts are written for people", () => {
  expect([0, 999, 59_600, 90_000, 5_400_000].map(formatDuration)).toEqual(["0s", "999ms", "1m", "1m 30s", "1h 30m"]);
  expect([null, 0, 0.001, 1234.5].map(formatCost)).toEqual(["unknown", "$0.00", "<$0.01", "$1,234.50"]);
  expect([pluralise(1, "story"), pluralise(2000, "story"), pluralise(0, "key")]).toEqual([
    "1 story",
    "2,000 stories",
    "0 keys",
  ]);
});

test.each([
  ["STRIPE_KEY", "abcdef", true],
  ["db_password", "hunter22", true],
  ["DATABASE_URL", "postgres://app:hunter22@db/app", true],
  ["OTHER", `sk-${"a".repeat(20)}`, true],
  ["DATABASE_URL", "postgres://db/app", false],
  ["MAX_TOKENS", "8192", false],
  ["USE_AUTH", "true", false],
  ["AUTHOR", "someone", false],
])("%s=%s looks secret: %s", (name, value, isSecret) => {
  expect(looksSecret(name, value)).toBe(isSecret);
});
