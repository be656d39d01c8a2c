import fc from "fast-check";
import { expect, test } from "vitest";
import { readApiError, readClientError } from "@/core/agents/api-errors";
import { agentFailureSchema } from "@/core/agents/events";

const at = Date.UTC(2030, 0, 1);
const HOUR = 3_600_000;
const unified = (status) => ({
  "anthropic-ratelimit-unified-status": status,
  "anthropic-ratelimit-unified-reset": String((at + 5 * HOUR) / 1000),
});
const google = (quotaId) => ({
  status: "RESOURCE_EXHAUSTED",
  details: [{ violations: [{ quotaId }] }, { retryDelay: "34.5s" }],
});

test.each([
  [429, { type: "rate_limit_error" }, { "retry-after": "20", ...unified("allowed") }, "rate_limit", 20_000],
  [429, { type: "rate_limit_error" }, unified("rejected"), "quota", 5 * HOUR],
  [429, {}, { "retry-after": new Date(at + HOUR).toUTCString() }, "rate_limit", HOUR],
  [429, {}, { "retry-after-ms": "250" }, "rate_limit", 250],
  [429, {}, { "retry-after": "999999999" }, "rate_limit", null],
  [429, {}, { "retry-after": "soon" }, "rate_limit", null],
  [429, { type: "usage_limit_reached", resets_at: (at + HOUR) / 1000 }, {}, "quota", HOUR],
  [429, { type: "usage_limit_reached", resets_in_seconds: 60 }, {}, "quota", 60_000],
  [429, { code: "insufficient_quota" }, {}, "quota", null],
  [429, google("RequestsPerMinutePerProject"), {}, "rate_limit", 34_500],
  [429, google("RequestsPerDayPerProject"), {}, "quota", 34_500],
  [400, { type: "invalid_request_error", message: "Your credit balance is too low" }, {}, "quota", null],
  [400, { type: "invalid_request_error", message: "prompt is too long: 210000 tokens" }, {}, "context", null],
  [400, { code: "context_length_exceeded" }, {}, "context", null],
  [400, { status: "INVALID_ARGUMENT", details: [{ reason: "API_KEY_INVALID" }] }, {}, "login", null],
  [400, { type: "invalid_request_error", message: "Unknown tool: rate limit 429" }, {}, "other", null],
  [401, {}, { "retry-after": "5" }, "login", null],
  [404, { type: "not_found_error" }, {}, "other", null],
  [503, {}, { "retry-after": "5" }, "outage", 5_000],
  [null, { type: "overloaded_error" }, {}, "outage", null],
])("status %s with %j and %j is %s", (status, error, headers, kind, waitMs) => {
  const failure = readApiError({ status, body: { error }, headers, at });
  expect(failure).toMatchObject({ kind, resetsAt: waitMs && at + waitMs });
});

test.each([
  ['429 {"error":{"code":"insufficient_quota","message":"No funds"}}', "quota", "429 No funds"],
  ['{"error":{"code":503,"message":"Busy"}}', "outage", "503 Busy"],
  ["Connection error.", "outage", "Connection error."],
  ["The tests mention a 429 rate limit", "other", "The tests mention a 429 rate limit"],
])("a client's error %s is %s", (text, kind, message) => {
  expect(readClientError(text)).toEqual({ kind, message, resetsAt: null });
});

test("any answer gives a failure that the server accepts", () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const error = fc.dictionary(fc.constantFrom("type", "message", "details", "resets_at", "resets_in_seconds"), value);
  const headers = fc.dictionary(fc.constantFrom("retry-after", "retry-after-ms"), fc.string());
  const answer = fc.record({
    status: fc.constantFrom(400, 429, null),
    body: fc.oneof(value, fc.record({ error })),
    headers,
  });
  fc.assert(
    fc.property(answer, (given) => void agentFailureSchema.parse(readApiError({ ...given, at }))),
    { seed: 1 },
  );
});
