import { readdirSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { COMPLETION_MARKER as MARKER } from "@/core/claim";
import { jobResultSchema } from "@/protocol/job-result";
import { Ledger } from "../../worker/agents/ledger";
import { startListener } from "../worker/listeners";
import { eventually, makeRig } from "../worker/rig";

const KEY = "real-key-of-the-project";
const PRICES = { fresh: 0.001, cacheRead: 0, cacheWrite: 0, output: 0.002 };
const USAGE = { fresh: 600, cacheRead: 400, cacheWrite: 0, output: 50 };

const stream = (...events) => events.map((event) => `event: any\r\ndata: ${JSON.stringify(event)}\r\n\r\n`).join("");
const MESSAGE_START = {
  message: { model: "m", usage: { input_tokens: 600, cache_read_input_tokens: 400, output_tokens: 1 } },
};
const MESSAGE = stream(
  MESSAGE_START,
  { delta: { text: '"usage": {"input_tokens": 9999}' } },
  { usage: { output_tokens: 50 } },
);
const RESPONSE = {
  model: "m",
  usage: { input_tokens: 1000, input_tokens_details: { cached_tokens: 400 }, output_tokens: 50 },
};
const CHAT = {
  model: "m",
  usage: { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 400 }, completion_tokens: 50 },
};
const GEMINI = [
  { modelVersion: "m", usageMetadata: { promptTokenCount: 1000 } },
  {
    usageMetadata: {
      promptTokenCount: 1000,
      cachedContentTokenCount: 400,
      candidatesTokenCount: 20,
      thoughtsTokenCount: 30,
    },
  },
];

const ask = (path = "v1/messages", options = "-d {}") =>
  `curl -sN ${options} -H "x-api-key: $ANTHROPIC_API_KEY" "$ANTHROPIC_BASE_URL/${path}"`;

async function withModel(answer) {
  const model = await startListener(answer);
  const rig = makeRig();
  const given = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url };
  const variables = Object.entries(given).map(([name, value]) => ({ name, value, isSecret: false }));
  const start = (command, agent = {}, fields = {}) =>
    rig.startAgent(command, { variables, agent: { prices: PRICES, budgetUsd: 100, ...agent }, ...fields });
  return { model, rig, start, run: (...args) => start(...args).done };
}

describe("the key gateway", () => {
  test.each([
    ["v1/messages", "a stream", MESSAGE],
    [
      "v1/messages",
      "one body",
      JSON.stringify({ model: "m", usage: { ...MESSAGE_START.message.usage, output_tokens: 50 } }),
    ],
    ["v1/responses", "a stream", stream({ response: { usage: null, error: null } }, { response: RESPONSE })],
    ["responses/compact", "one body", JSON.stringify(RESPONSE)],
    ["chat/completions", "a stream", `${stream({ usage: null }, CHAT)}data: [DONE]\n\n`],
    ["chat/completions", "one body", JSON.stringify(CHAT, null, 2)],
    ["v1beta/models/m:streamGenerateContent?alt=sse", "a stream", stream(...GEMINI)],
    ["v1beta/models/m:streamGenerateContent", "one body", JSON.stringify(GEMINI, null, 2)],
  ])("meters %s as %s, and passes it on unchanged", async (path, _how, body) => {
    const { run } = await withModel((_request, response) => {
      response.write(body.slice(0, -30));
      setTimeout(() => response.end(body.slice(-30)), 10);
    });
    const done = await run(ask(path));
    expect(done.output("stdout")).toBe(body);
    expect(jobResultSchema.parse(done.result)).toMatchObject({
      ...{ usage: USAGE, models: [{ model: "m", usage: USAGE }], failure: null },
      ...{ costUsd: expect.closeTo(0.7), costSource: "estimate", isPartial: false },
    });
  });

  test("asks for a chat stream's usage, and keeps it from a client that did not", async () => {
    const { run } = await withModel(async (request, response) => {
      const { stream_options } = await json(request);
      response.end(
        stream({ choices: [{ delta: "é" }] }, ...(stream_options?.include_usage ? [{ ...CHAT, choices: [] }] : [])),
      );
    });
    const done = await run(ask("chat/completions", `-d '{"stream":true}'`));
    expect(done.result.usage).toEqual(USAGE);
    expect(done.output("stdout").match(/data:.*/g)).toEqual(['data: {"choices":[{"delta":"é"}]}']);
  });

  test("lets a token ask a model, and do nothing else", async () => {
    const { run, model } = await withModel();
    const status = (call) => `${ask(call.split(" ")[1], `-o /dev/null -w '%{http_code} ' -X ${call.split(" ")[0]}`)}`;
    const allowed = ["POST v1/messages", "POST v1/messages/count_tokens", "GET v1/models"];
    const refused = [
      "GET v1/files",
      "POST v1/messages/batches",
      "GET v1/responses/1",
      "DELETE v1/models/mine",
      "GET v1/messages",
      "POST api/oauth/keys",
    ];
    const done = await run([...allowed, ...refused].map(status).join("; "));
    expect(done.output("stdout")).toBe("200 ".repeat(allowed.length) + "404 ".repeat(refused.length));
    expect(model.requests).toHaveLength(allowed.length);
  });

  test.each(["identity", "gzip"])("takes the key out of an answer in %s, wherever it is cut", async (encoding) => {
    const { run } = await withModel((request, response) => {
      const text = `Your key is ${request.headers["x-api-key"]}.`;
      const bytes = encoding === "gzip" ? gzipSync(text) : Buffer.from(text);
      response.writeHead(200, { "x-key": KEY, "content-encoding": encoding, "content-length": bytes.length });
      response.write(bytes.subarray(0, 20));
      setTimeout(() => response.end(bytes.subarray(20)), 10);
    });
    const answer = (await run(`${ask("v1/models", "-i")} >answer`)).file("answer");
    expect(answer).toMatch(/x-key: \[redacted\][\s\S]*Your key is \[redacted\]\.$/);
  });

  test("ends an agent that asks again once its budget is spent, but not one that is done", async () => {
    const { run, model } = await withModel((_request, response) => response.end(MESSAGE));
    const looping = await run(`while ${ask()}; do echo paid >>work; done`, { budgetUsd: 2 });
    expect(looping.result).toMatchObject({ end: "halted", failure: { kind: "budget" }, costUsd: expect.closeTo(2.1) });
    expect(model.requests).toHaveLength(3);
    expect(looping.file("work")).toMatch(/^paid\npaid\npaid/);
    const done = await run(`${ask()}; echo '${MARKER}'`, { budgetUsd: 0.1 });
    expect(done.result).toMatchObject({ end: "exited", promised: true, failure: null });
    const unpriced = await run(`${ask()}; ${ask()}`, { budgetUsd: 0.1, prices: null });
    expect(unpriced.result).toMatchObject({ end: "exited", usage: { output: 100 }, costUsd: null });
  });

  test("binds a budget by the price of the model that answers, where none was named", async () => {
    const { run, rig, model } = await withModel((_request, response) => response.end(MESSAGE));
    rig.server.findPrices = async (_lease, name) => (name === "m" ? PRICES : null);
    const { result } = await run(`${ask()}; ${ask()}`, { budgetUsd: 0.1, prices: null });
    expect(result).toMatchObject({ end: "halted", failure: { kind: "budget" }, costUsd: expect.closeTo(0.7) });
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    [0, { usage: null, costUsd: null }],
    [1, { usage: USAGE, costUsd: expect.closeTo(0.7) }],
  ])("marks a reply that is cut off before it states its tokens, after %i whole ones", async (whole, counted) => {
    const { run, model } = await withModel((_request, response) =>
      model.requests.length <= whole
        ? response.end(stream({ response: RESPONSE }))
        : response.write(stream({ delta: "Half" }), () => response.destroy()),
    );
    const { result } = await run(`${ask("v1/responses")}; `.repeat(whole + 1));
    expect(result).toMatchObject({ ...counted, isPartial: true });
  });

  test.each([
    ["cancelled", (rig, lease) => rig.runner.hear({ stale: [], cancelled: [lease] }), (result) => result],
    ["interrupted", (rig) => rig.runner.interrupt(), (result) => result.spending],
  ])("counts what a %s agent has used, with the reply that was under way", async (_how, stop, spendingOf) => {
    const { rig, start, model } = await withModel((_request, response) =>
      model.requests.length === 1 ? response.end(MESSAGE) : response.write(stream(MESSAGE_START, "second")),
    );
    const running = start(`${ask()}; ${ask()}`);
    await eventually(() => expect(running.output()).toContain("second"));
    const folder = join(rig.dataFolder, "worker", "spending");
    // What the worker would find if it were killed now.
    expect(new Ledger(folder).read(running.job.lease).usage).toEqual(USAGE);
    stop(rig, running.job.lease);
    const { result } = await running.done;
    expect(spendingOf(result).usage).toEqual({ fresh: 1200, cacheRead: 800, cacheWrite: 0, output: 51 });
    expect(readdirSync(folder)).toEqual([]);
  });

  test("ends an agent that keeps being refused, and forgets a refusal that it got over", async () => {
    const statuses = [];
    const { run, model } = await withModel((_request, response) => response.writeHead(statuses.shift() ?? 500).end());
    expect((await run(`while :; do ${ask()}; done`)).result).toMatchObject({
      end: "halted",
      failure: { kind: "outage" },
    });
    expect(model.requests).toHaveLength(4);
    statuses.push(429, 429, 429, 200, 429, 200);
    expect((await run(`for n in 1 2 3 4 5 6; do ${ask()}; done; exit 1`)).result).toMatchObject({
      exitCode: 1,
      failure: null,
    });
  });

  test("ends an agent that sits out a plan's limit in silence, and tells when that resets", async () => {
    const resets_at = Math.round(Date.now() / 1000) + 7_200;
    const error = { type: "usage_limit_reached", message: "Used up", resets_at };
    const { run } = await withModel((_request, response) => response.writeHead(429).end(JSON.stringify({ error })));
    expect((await run(`${ask()}; sleep 600`)).result).toMatchObject({
      ...{ end: "halted", costUsd: 0 },
      failure: { kind: "quota", message: "429 Used up", resetsAt: resets_at * 1000 },
    });
  });

  test.each([
    ["context", (response) => response.end(stream({ response: { error: { code: "context_length_exceeded" } } }))],
    ["outage", (response) => response.end(stream({ type: "error", error: { type: "overloaded_error" } }))],
    ["outage", (response) => response.destroy()],
    ["outage", (response) => response.write(stream(MESSAGE_START), () => response.destroy())],
    [undefined, (response) => response.end(stream({ delta: { text: '{"error":{"type":"rate_limit_error"}} 429' } }))],
  ])("gives a failing agent the kind %s (%#)", async (kind, answer) => {
    const { run } = await withModel((_request, response) => answer(response));
    expect((await run(`${ask()}; exit 1`)).result.failure?.kind).toBe(kind);
  });
});
