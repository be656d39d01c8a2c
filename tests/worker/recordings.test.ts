import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAgentLine } from "@/core/agents";
import { claudeAgent } from "@/core/agents/claude";
import { observe } from "../../worker/agents/observer";

const recording = (name) => readFileSync(new URL(`recordings/claude/${name}.jsonl`, import.meta.url));
const eventsOf = (name) =>
  `${recording(name)}`
    .trim()
    .split("\n")
    .flatMap((line) => parseAgentLine("claude", line));

// Each billed reply had 600 fresh, 400 cached and 50 output tokens, for $0.00267.
test.each([
  ["success", 3, true, null],
  ["partial", 3, true, null],
  ["rate-limit-once", 3, true, null],
  ["echo", 2, false, null],
  ["subagent", 5, false, null],
  ["tool-error", 2, false, null],
  ["auth-error", 0, false, "login"],
  ["late-error", 1, false, "login"],
  ["budget", 2, false, "budget"],
  ["max-turns", 1, false, "other"],
  ["overloaded", 0, false, "outage"],
  ["server-error", 0, false, "outage"],
  ["rate-limit", 0, false, "rate_limit"],
  ["rate-limit-long", 0, false, "rate_limit"],
  ["usage-limit", 0, false, "quota"],
])("Claude Code's %s: %i replies, claim %s, failure %s", (name, replies, promised, kind) => {
  const observer = observe(claudeAgent, "");
  const bytes = recording(name);
  for (let at = 0; at < bytes.length; at += 97) observer.push(bytes.subarray(at, at + 97));
  expect(observer.phase()).toBe("finished");
  expect(observer.end()).toMatchObject({
    promised,
    failure: kind && { kind, resetsAt: name === "usage-limit" ? 1_798_880_460_000 : null },
    usage: { fresh: 600 * replies, cacheRead: 400 * replies, cacheWrite: 0, output: 50 * replies },
    costUsd: expect.closeTo(0.00267 * replies, 6),
  });
  expect(eventsOf(name).filter((event) => event.type === "unknown")).toEqual([]);
});

test("tool calls have a summary, their edits, and the subagent that made them", () => {
  expect(eventsOf("success").filter((event) => event.type === "tool_call")).toMatchObject([
    { name: "Write", edits: [{ path: "/workspace/hello.txt", before: "", after: "hello\n" }] },
    { name: "Bash", summary: "cat hello.txt", parentId: null },
  ]);
  expect(eventsOf("subagent").filter((event) => ["tool_call", "subagent"].includes(event.type))).toMatchObject([
    { id: "call_1", startsSubagent: true },
    { id: "call_1", state: "started" },
    { name: "Bash", parentId: "call_1" },
    { id: "call_1", state: "ended" },
  ]);
});

test("a result is not the end while a subagent still runs, or once a new turn has begun", () => {
  const lines = `${recording("subagent")}`.trim().split("\n");
  const find = (text) => lines.find((line) => line.includes(text));
  const observer = observe(claudeAgent, "");
  const phases = ["task_started", '"type":"result"', "task_notification", '"init"', '"type":"result"'].map((text) => {
    observer.push(Buffer.from(`${find(text)}\n`));
    return observer.phase();
  });
  expect(phases).toEqual(["working", "working", "finished", "working", "finished"]);
});

test("no line is fatal, and what is not understood is kept", () => {
  expect(parseAgentLine("claude", "{broken")).toEqual([{ type: "plain", text: "{broken" }]);
  expect(parseAgentLine("claude", '{"type":"new"}')).toEqual([{ type: "unknown", text: '{"type":"new"}' }]);
  const anything = fc.jsonValue({ maxDepth: 2 });
  const block = fc.record({
    type: fc.constantFrom("text", "tool_use", "tool_result"),
    input: anything,
    content: anything,
  });
  const event = fc.record({
    type: fc.constantFrom("system", "assistant", "user", "result"),
    message: fc.oneof(anything, fc.record({ content: fc.array(block) })),
    ...{ modelUsage: anything, is_error: fc.boolean(), errors: anything, total_cost_usd: anything },
  });
  fc.assert(
    fc.property(event, (value) => Array.isArray(parseAgentLine("claude", JSON.stringify(value)))),
    { seed: 1 },
  );
});
