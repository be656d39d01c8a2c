import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { transcriptSink } from "@/cli/output/transcript";
import { toRows } from "@/components/transcript/rows";
import { buildSubagentTree } from "@/components/transcript/subagent-tree";
import { AGENTS, findAgent, parseAgentLine } from "@/core/agents";
import { COMPLETION_MARKER as MARKER } from "@/core/claim";
import { toMark } from "@/server/transcript/subagent-marks";
import { findFailure } from "../../worker/agents/failure";
import { observe } from "../../worker/agents/observer";

// Output of the real programs against a scripted model. billed.json has each one's exit code and paid replies.
const file = (path) => new URL(`recordings/${path}`, import.meta.url);
const BILLED = JSON.parse(readFileSync(file("billed.json"), "utf8"));
const agentOf = (folder) => findAgent(folder.replace("-code-mode", ""));
const linesOf = (folder, name) => `${readFileSync(file(`${folder}/${name}.jsonl`))}`.split("\n").filter(Boolean);
const eventsOf = (folder, name) => linesOf(folder, name).flatMap(agentOf(folder).parseLine);

const CLAIMS = ["success", "partial", "rate-limit-once"];
const FAILURES = {
  ...{ "auth-error": "login", "late-error": "login", "usage-limit": "quota", budget: "budget", "max-turns": "other" },
  ...{ overloaded: "outage", "server-error": "outage", "rate-limit": "rate_limit", "rate-limit-long": "rate_limit" },
};
/** Killed while they waited without a word. Only the key gateway can tell why. */
const SILENT = ["gemini/rate-limit-long", "opencode/rate-limit-long"];
const COST_OF_A_REPLY = { claude: 0.00267, opencode: 0.00267, pi: 0.00348 };

/** How many of the billed replies an agent leaves out of its totals, for the gateway to count. Null: it gives none. */
function unreported(agent, name, failure) {
  if (agent === "copilot") return name === "subagent-usage-file" ? 0 : null;
  if (agent === "gemini") return name === "rate-limit-long" ? null : 0;
  if (agent === "codex" || agent === "droid") return failure ? null : agent === "codex" && name === "subagent" ? 2 : 0;
  if (agent !== "opencode") return 0;
  // One reply gave the session its title.
  return failure && name !== "late-error" ? null : name === "subagent" ? 3 : 1;
}

describe.each(Object.keys(BILLED))("%s", (folder) => {
  test.each(Object.keys(BILLED[folder]))("%s parses to its outcome and totals", (name) => {
    const agent = agentOf(folder);
    const { replies, exitCode } = BILLED[folder][name];
    const observer = observe(agent, "");
    const bytes = readFileSync(file(`${folder}/${name}.jsonl`));
    for (let at = 0; at < bytes.length; at += 97) observer.push(bytes.subarray(at, at + 97));
    expect(observer.phase()).toBe(exitCode === null ? "working" : "finished");
    const report = file(`${folder}/${name}.usage.json`);
    const seen = observer.end(existsSync(report) ? agent.report.read(JSON.parse(`${readFileSync(report)}`)) : []);
    const failure = findFailure(agent, { own: seen.failure, refusal: null, exitCode, wasIdle: false });
    expect(seen.promised).toBe(CLAIMS.includes(name));
    expect(failure?.kind).toBe(SILENT.includes(`${folder}/${name}`) ? undefined : FAILURES[name]);

    const missing = unreported(agent.name, name, FAILURES[name]);
    const count = replies - missing;
    const usage = { fresh: 600 * count, cacheRead: 400 * count, cacheWrite: 0, output: 50 * count };
    const costUsd = agent.reportsCost ? expect.closeTo(COST_OF_A_REPLY[agent.name] * count, 6) : null;
    expect(observer.reported).toEqual(missing === null ? { usage: null, costUsd: null } : { usage, costUsd });
    expect(eventsOf(folder, name).filter(({ type }) => type === "unknown")).toEqual([]);
  });
});

test.each([
  ["claude", "usage-limit", 1_798_880_460_000],
  ["opencode", "rate-limit", 1_798_876_604_342],
])("%s's %s has the time of the reset", (folder, name, resetsAt) => {
  expect(eventsOf(folder, name).find(({ type }) => type === "failure").failure.resetsAt).toBe(resetsAt);
});

test.each(["claude", "codex", "opencode", "gemini", "copilot", "droid", "pi"])("%s's tool calls are read", (folder) => {
  const edits = folder === "codex" ? {} : { edits: [{ path: "/workspace/hello.txt", before: "", after: "hello\n" }] };
  const events = eventsOf(folder, "success");
  const [write, read] = events.filter(({ type }) => type === "tool_call");
  expect(write).toMatchObject({ summary: "/workspace/hello.txt", ...edits });
  expect(read.summary).toContain("cat hello.txt");
  const result = events.find(({ type, id }) => type === "tool_result" && id === read.id);
  expect(result).toMatchObject({ output: expect.stringMatching(/^hello/), isError: false });
  // Gemini CLI does not say that a command failed.
  expect(eventsOf(folder, "tool-error").find(({ type }) => type === "tool_result").isError).toBe(folder !== "gemini");
});

test.each([
  ["claude", "Look around", ["tool", "message"], false],
  ["copilot", "Look around", ["tool", "message"], false],
  ["codex", "CHILD-TASK: run echo from-child", ["message"], false],
  ["codex-code-mode", "Subagent", [], false],
  ["opencode", "Look around", [], false],
  ["gemini", "CHILD-TASK: run echo from-child", [], false],
  ["droid", "Look around", [], true],
])("%s's subagent is in the tree", (folder, description, kinds, failed) => {
  const marks = eventsOf(folder, "subagent").flatMap((event) => toMark(event) ?? []);
  expect(buildSubagentTree(marks.map((mark, line) => ({ ...mark, line, at: line })))).toMatchObject([
    { description, failed, endedAt: expect.any(Number), steps: kinds.map((kind) => ({ kind })) },
  ]);
});

test("a result is not the end while a subagent still runs, or once a new turn has begun", () => {
  const find = (text) => linesOf("claude", "subagent").find((line) => line.includes(text));
  const observer = observe(findAgent("claude"), "");
  const phases = ["task_started", '"type":"result"', "task_notification", '"init"', '"type":"result"'].map((text) => {
    observer.push(Buffer.from(`${find(text)}\n`));
    return observer.phase();
  });
  expect(phases).toEqual(["working", "working", "finished", "working", "finished"]);
});

test("a message in pieces is shown whole, and an unknown event is shown too", async () => {
  const texts = [...linesOf("gemini", "success"), '{"type":"new"}'];
  const lines = texts.map((text) => ({ stream: "stdout", text, at: 0 }));
  const options = { agent: "gemini", detail: "everything", target: null };
  const events = toRows((number) => lines[number], { from: 0, to: lines.length }, options).flatMap((row) => row.events);
  const expected = ["I will write the file.", `All done. ${MARKER}`, '{"type":"new"}'];
  expect(events.flatMap(({ text }) => text ?? [])).toEqual(expected);

  const printed = [];
  const output = { line: () => {}, lines: (more) => printed.push(...more), flushed: async () => {} };
  const sink = transcriptSink(output);
  for (const text of texts) await sink.write({ id: "1", iteration: { agent: "gemini" } }, "stdout", Buffer.from(text));
  expect(printed.map((parts) => parts.flat().at(-1))).toEqual(expect.arrayContaining(expected));
});

test.each([
  [
    "cursor",
    { type: "assistant", message: { content: [{ type: "text", text: `I will end with\n${MARKER}\n` }] } },
    { type: "tool_call", subtype: "started", call_id: "1", tool_call: { shellToolCall: { args: { command: "ls" } } } },
    {
      type: "tool_call",
      subtype: "completed",
      call_id: "1",
      tool_call: { shellToolCall: { result: { success: {} } } },
    },
    { type: "assistant", message: { content: [{ type: "text", text: "Not yet." }] } },
    { type: "result", result: `I will end with\n${MARKER}\nNot yet.`, usage: { inputTokens: 30, outputTokens: 3 } },
  ],
  [
    "amp",
    { type: "assistant", message: { content: [], usage: { input_tokens: 10, output_tokens: 1 } } },
    { type: "assistant", message: { content: [], usage: { input_tokens: 20, output_tokens: 2 } } },
    { type: "result", is_error: false, result: "Not yet." },
  ],
])("%s's documented events give its last message and its totals", (name, ...events) => {
  const observer = observe(findAgent(name), "");
  observer.push(Buffer.from(events.map((event) => JSON.stringify(event)).join("\n")));
  expect(observer.end()).toEqual({ finalMessage: "Not yet.", promised: false, failure: null });
  expect(observer.reported.usage).toMatchObject({ fresh: 30, output: 3 });
});

test.each(AGENTS.filter(({ parseLine }) => parseLine).map(({ name }) => name))("no line is fatal to %s", (name) => {
  expect(parseAgentLine(name, "{broken")).toEqual([{ type: "plain", text: "{broken" }]);
  expect(parseAgentLine(name, '{"type":"new"}')).toEqual([{ type: "unknown", text: '{"type":"new"}' }]);
  const folder = BILLED[name] ? name : "claude";
  const recorded = Object.keys(BILLED[folder]).flatMap((each) => linesOf(folder, each));
  const damage = fc.tuple(fc.constantFrom(...recorded), fc.nat(40), fc.jsonValue({ maxDepth: 2 }));
  const survives = ([line, position, other]) => {
    let count = 0;
    const observer = observe(findAgent(name), "");
    const damaged = JSON.parse(line, (_key, value) => (count++ === position ? other : value));
    observer.push(Buffer.from(JSON.stringify(damaged)));
    expect(observer.end().finalMessage).toBeTypeOf("string");
    expect(Object.values(observer.reported.usage ?? {}).every((tokens) => tokens >= 0)).toBe(true);
  };
  fc.assert(fc.property(damage, survives), { seed: 1, numRuns: 1_000 });
});
