import { expect, test } from "vitest";
import { readEnvironment } from "@/server/environment";

test("the user's own DATABASE_URL and REDIS_URL are not read, and an empty variable is unset", () => {
  const variables = { DATABASE_URL: "postgres://db/app", REDIS_URL: "redis://cache", RALPH_FLEET_LEASE_MS: " " };
  expect(readEnvironment({ ...variables, RALPH_FLEET_REDIS_URL: "" })).toEqual({
    RALPH_FLEET_LEASE_MS: 60_000,
    RALPH_FLEET_IDLE_EXIT_MS: 60_000,
    RALPH_FLEET_LOG_LEVEL: "warn",
  });
});

test("the public address is reduced to its origin", () => {
  const environment = readEnvironment({ RALPH_FLEET_PUBLIC_URL: "HTTPS://Ralph.Example.com:443/\r" });
  expect(environment.RALPH_FLEET_PUBLIC_URL).toBe("https://ralph.example.com");
});

test.each([
  ["RALPH_FLEET_PUBLIC_URL", "ralph.example.com"],
  ["RALPH_FLEET_PUBLIC_URL", "https://example.com/ralph"],
  ["RALPH_FLEET_PUBLIC_URL", "ftp://example.com"],
  ["RALPH_FLEET_DATABASE_URL", "mysql://db/app"],
  ["RALPH_FLEET_REDIS_URL", "localhost:6379"],
  ["RALPH_FLEET_LEASE_MS", "1m"],
  ["RALPH_FLEET_LEASE_MS", "99999999999"],
  ["RALPH_FLEET_LOG_LEVEL", "loud"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readEnvironment({ [name]: value })).toThrow(`${name}: `);
});
