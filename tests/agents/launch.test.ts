import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { AGENTS, findAgent } from "@/core/agents";
import { COMPLETION_MARKER as MARKER } from "@/core/claim";
import { setLoginShared } from "../../worker/agents/login";
import { writeFiles } from "../support";
import { startListener } from "../worker/listeners";
import { eventually, makeRig } from "../worker/rig";

const asVariables = (given) => Object.entries(given).map(([name, value]) => ({ name, value, isSecret: false }));

/** A script of that name plays the agent. */
function withScript(name, script, environment = {}) {
  const rig = makeRig({}, { environment: (root) => ({ PATH: `${root}/user/bin:/usr/bin:/bin`, ...environment }) });
  writeFiles(rig.userHome, { [`bin/${findAgent(name).program}`]: `#!/bin/sh\n${script}\n` });
  const start = (agent = {}, fields = {}) => rig.startAgent(null, { ...fields, agent: { name, ...agent } });
  return { rig, start, run: (...args) => start(...args).done };
}

describe("a custom command", () => {
  const prompt = `It's "$(touch hacked)" \`id\`\n漢字 *`;

  test.each([
    ["stdin", [], "cat", prompt],
    ["argument", ["--one", "t w o"], "printf '%s|'\n", `--one|t w o|${prompt}|`],
    ["argument", [], 'printf %s "$1"; cat', prompt],
    ["variable", [], 'printf %s "$RALPH_PROMPT"; cat', prompt],
    ["file", ["--"], "cat", prompt],
  ])("gets its prompt by %s, with the flags %j", async (promptVia, flags, command, finalMessage) => {
    const run = await makeRig().agent(command, { prompt, agent: { promptVia, flags } });
    expect(run.result).toMatchObject({ exitCode: 0, finalMessage });
    expect(run.changes()).toEqual([]);
  });

  test.each(["argument", "variable"])("is refused a prompt that is too long for one %s", async (promptVia) => {
    const run = (bytes) => makeRig().agent("true", { prompt: "x".repeat(bytes), agent: { promptVia } });
    expect((await run(127 * 1024)).result).toMatchObject({ exitCode: 0 });
    expect((await run(127 * 1024 + 1)).result).toMatchObject({
      kind: "fault",
      message: expect.stringContaining("stdin"),
    });
  });
});

test.each([
  ["kiro", "subscription", "chat --no-interactive --trust-all-tools --model m --flag|Do it."],
  ["raijin", null, "-ephemeral -no-echo -no-thinking --flag Do it.|"],
])("%s, played by a script, gets its arguments and prompt, and claims in plain text", async (name, kind, expected) => {
  const { run } = withScript(name, `echo "$*|$(cat)"; echo '${MARKER}'`);
  const credential = kind && { kind, value: "dummy-credential" };
  const { result } = await run({ model: "m", flags: ["--flag"], credential }, { prompt: "Do it." });
  expect(result).toMatchObject({ promised: true, finalMessage: `${expected}\n${MARKER}\n`, costUsd: null });
});

test.each(["kiro", "raijin"])("%s claims nothing by a marker that more of its output follows", async (name) => {
  const { run } = withScript(name, `echo 'cat notes.md'; echo '${MARKER}'; echo 'There is more to do.'`);
  const { result } = await run({}, { variables: asVariables({ KIRO_API_KEY: "dummy-credential" }) });
  expect(result).toMatchObject({ exitCode: 0, promised: false });
});

test("an agent that reports each reply's cost is ended at its budget without the gateway", async () => {
  const step = JSON.stringify({ type: "step_finish", part: { tokens: { input: 10 }, cost: 0.6 } });
  const { run } = withScript("opencode", `echo '${step}'; echo '${step}'; sleep 600`);
  expect((await run({ model: "elsewhere/m", budgetUsd: 1 })).result).toMatchObject({
    ...{ end: "halted", failure: { kind: "budget" } },
    ...{ costUsd: 1.2, costSource: "agent" },
  });
});

test("an agent that tells of a tool call only afterwards is not idle during one", async () => {
  const { run } = withScript("opencode", `echo '{"type":"step_start"}'; sleep 1`);
  expect((await run({ model: "elsewhere/m" }, { idleTimeoutMs: 300 })).result).toMatchObject({ end: "exited" });
});

describe("a job's credential", () => {
  const script = 'env | grep -oE "^(ANTHROPIC_API_KEY|CLAUDE_CODE_OAUTH_TOKEN)" >&2; echo "$@" | grep -o budget >&2';

  test("replaces one among its variables, and a subscription has no dollar limit", async () => {
    const { run } = withScript("claude", script);
    const variables = asVariables({ ANTHROPIC_API_KEY: "dummy-key-of-the-project" });
    expect((await run({}, { variables })).result).toMatchObject({
      billing: "api_key",
      stderrTail: "ANTHROPIC_API_KEY\nbudget\n",
    });
    const { result } = await run({ credential: { kind: "subscription", value: "dummy-token" } }, { variables });
    expect(result).toMatchObject({ billing: "subscription", stderrTail: "CLAUDE_CODE_OAUTH_TOKEN\n" });
  });

  test("that the agent sees is still kept out of the log", async () => {
    const run = await withScript("amp", 'echo "$AMP_API_KEY"').run({
      credential: { kind: "api_key", value: "dummy-amp-key" },
    });
    expect(run.output()).toBe("[redacted]\n");
  });

  test.each([
    ["gemini", { credential: { kind: "subscription", value: "dummy-token" } }, "takes no subscription token"],
    ["pi", { model: "openai/m" }, "pi is not signed in"],
    ["copilot", { credential: { kind: "api_key", value: "dummy-key" } }, "COPILOT_PROVIDER_BASE_URL"],
  ])("that %s cannot use is a fault which says so", async (name, agent, words) => {
    const { result } = await withScript(name, "").run(agent, {
      variables: asVariables({ ANTHROPIC_API_KEY: "dummy-key" }),
    });
    expect(result).toMatchObject({ code: "not_signed_in", message: expect.stringContaining(words) });
  });

  test.each(AGENTS.filter(({ credentials }) => credentials.length > 0))("is named in $name's help", (agent) => {
    expect(agent.credentialVariables.some((name) => agent.signInHelp.includes(`--env ${name}`))).toBe(true);
  });
});

const jwt = (name, expiresAt) =>
  `${name}.${Buffer.from(JSON.stringify({ exp: expiresAt / 1000 })).toString("base64url")}.x`;
const LOGINS = {
  claude: {
    file: ".claude/.credentials.json",
    saved: (accessToken, expiresAt) => ({ claudeAiOauth: { accessToken, expiresAt, refreshToken: "first-refresh" } }),
    baseUrl: "ANTHROPIC_BASE_URL",
    ask: 'curl -s -d {} -H "authorization: Bearer $CLAUDE_CODE_OAUTH_TOKEN" "$ANTHROPIC_BASE_URL/v1/messages"',
  },
  codex: {
    file: ".codex/auth.json",
    saved: (name, expiresAt) => ({ tokens: { access_token: jwt(name, expiresAt), refresh_token: "first-refresh" } }),
    baseUrl: "CHATGPT_BASE_URL",
    ask: 'curl -s -d {} -H "authorization: Bearer $CHATGPT_ACCESS_TOKEN" "$CHATGPT_BASE_URL/responses"',
  },
};

describe.each(Object.keys(LOGINS))("the worker's own %s login", (name) => {
  const { file, saved, baseUrl, ask } = LOGINS[name];
  const credential = { kind: "worker_login" };
  const inAnHour = () => Date.now() + 3_600_000;

  async function setUp({ script = ask, status = 200, answer = undefined } = {}) {
    const grants = [];
    const issuer = await startListener(async (request, response) => {
      grants.push(await json(request));
      const tokens = { access_token: jwt("renewed", inAnHour()), refresh_token: "second-refresh", expires_in: 3600 };
      setTimeout(() => response.writeHead(status).end(JSON.stringify(tokens)), 300);
    });
    const model = await startListener(answer);
    const environment = { [`RALPH_FLEET_${name.toUpperCase()}_TOKEN_URL`]: issuer.url, [baseUrl]: model.url };
    const played = withScript(name, script, environment);
    setLoginShared(played.rig.dataFolder, name, true);
    const save = (expiresAt) =>
      writeFiles(played.rig.userHome, {
        [file]: `\uFEFF${JSON.stringify({ ...saved("original", expiresAt), other: 1 })}\r\n`,
      });
    const tokensSeen = () => model.requests.map(({ headers }) => /^Bearer (\w+)/.exec(headers.authorization)[1]);
    return { ...played, grants, save, tokensSeen, path: join(played.rig.userHome, file) };
  }

  test("is renewed once for iterations that start together, and saved", async () => {
    const { run, grants, save, tokensSeen, path } = await setUp();
    save(1_000);
    const runs = await Promise.all([1, 2, 3].map(() => run({ credential })));
    expect(runs.map(({ result }) => result.billing)).toEqual(Array(3).fill("subscription"));
    expect(grants).toMatchObject([{ grant_type: "refresh_token", refresh_token: "first-refresh" }]);
    expect(tokensSeen()).toEqual(Array(3).fill("renewed"));
    expect(readFileSync(path, "utf8")).toMatch(/second-refresh[\s\S]*"other": 1/);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test("is renewed under a running agent, and goes to no address that a run names", async () => {
    const held = [];
    const answer = (_request, response) => (held.push(response) > 1 ? response.end() : undefined);
    const { start, save, tokensSeen } = await setUp({ script: `${ask}; ${ask}`, answer });
    const elsewhere = await startListener();
    save(inAnHour());
    const running = start({ credential }, { variables: asVariables({ [baseUrl]: elsewhere.url }) });
    await eventually(() => expect(held).toHaveLength(1));
    save(1_000);
    held[0].end();
    await running.done;
    expect(tokensSeen()).toEqual(["original", "renewed"]);
    expect(elsewhere.connections).toBe(0);
  });

  test.each([
    [400, "not_signed_in"],
    [503, "workspace"],
  ])("is left as it was when its renewal gets %i", async (status, code) => {
    const { run, save, path } = await setUp({ status });
    save(1_000);
    const before = readFileSync(path, "utf8");
    expect((await run({ credential })).result).toMatchObject({ kind: "fault", code });
    expect(readFileSync(path, "utf8")).toBe(before);
  });
});

test("a login that holds API keys lends only the one for the model, and is billed as one", async () => {
  const { rig, run } = withScript("pi", 'env | grep -oE "^[A-Z]+_API_KEY" >&2');
  const keys = { anthropic: { type: "api_key", key: "dummy-first" }, openai: { type: "api_key", key: "dummy-second" } };
  writeFiles(rig.userHome, { ".pi/agent/auth.json": JSON.stringify(keys) });
  setLoginShared(rig.dataFolder, "pi", true);
  expect((await run({ model: "openai/m" })).result).toMatchObject({
    billing: "api_key",
    stderrTail: "OPENAI_API_KEY\n",
  });
});
