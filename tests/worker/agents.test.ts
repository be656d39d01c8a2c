import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { COMPLETION_MARKER as MARKER } from "@/core/claim";
import { jobResultSchema } from "@/protocol/job-result";
import { hasLogin, setLoginShared } from "../../worker/agents/login";
import { writeFiles } from "../support";
import { eventually, makeRig } from "./rig";

describe("a command as the agent", () => {
  test("gets the prompt on stdin and in a read-only file, and can use /dev/stdout and its kin", async () => {
    const prompt = `${"漢字 ".repeat(50_000)}\n`;
    const run = await makeRig().agent(
      'cat /dev/stdin >a; cp "$RALPH_PROMPT_PATH" b; echo out >/dev/stdout; echo err >/dev/stderr; touch "$RALPH_PROMPT_PATH" 2>&-',
      { prompt },
    );
    expect([run.file("a"), run.file("b")]).toEqual([prompt.trim(), prompt.trim()]);
    expect(run.result).toMatchObject({ exitCode: 1, finalMessage: "out\n", stderrTail: "err\n" });
  });

  test("claims on stdout only, however much follows", async () => {
    const rig = makeRig();
    expect((await rig.agent(`echo '${MARKER}' >&2`)).result.promised).toBe(false);
    const { result } = await rig.agent(`echo '${MARKER}'; seq 300000`);
    expect(jobResultSchema.parse(result)).toMatchObject({
      promised: true,
      finalMessage: expect.stringMatching(/300000\n$/),
    });
  });

  test("has its output kept byte for byte, with a line of 1 MiB whole", async () => {
    const run = await makeRig().agent("head -c 1048576 /dev/zero | tr '\\0' x; printf '\\n\\377\\0\\r\\nlast'");
    const expected = Buffer.concat([Buffer.alloc(2 ** 20, "x"), Buffer.from("\n\xff\0\r\nlast", "latin1")]);
    expect(Buffer.concat(run.chunks.map((chunk) => chunk.bytes)).equals(expected)).toBe(true);
    expect(run.chunks.reduce((sum, chunk) => sum + chunk.lineCount, 0)).toBe(3);
  });

  test("has its secrets redacted from the log and the result, a model's key even if it is not marked", async () => {
    const variables = [
      { name: "TOKEN", value: "first-half-second-half", isSecret: true },
      { name: "ANTHROPIC_API_KEY", value: "dummy-model-key", isSecret: false },
    ];
    const command = 'printf first-half; sleep 0.1; echo -second-half; echo "$ANTHROPIC_API_KEY" >&2';
    const run = await makeRig().agent(command, { variables });
    expect(run.output()).toBe("[redacted]\n[redacted]\n");
    expect(run.result).toMatchObject({ finalMessage: "[redacted]\n", stderrTail: "[redacted]\n" });
  });

  test.each([
    ["timeout", "while :; do echo busy; sleep 0.05; done", { timeoutMs: 1_500 }],
    ["idle", "sleep 600", { idleTimeoutMs: 1_500 }],
    ["lingered", `echo '${MARKER}'; sleep 600`, {}],
  ])("is ended as %s, and its work is kept", async (end, command, limits) => {
    const run = await makeRig().agent(`touch work; ${command}`, limits);
    expect(run.result).toMatchObject({ end, exitCode: null, promised: end === "lingered" });
    expect(run.changes()).toEqual(["A work"]);
  });

  test("is not idle while the server keeps its output waiting", async () => {
    const rig = makeRig();
    const { appendLog } = rig.server;
    const outage = new Promise((resolve) => setTimeout(resolve, 3_000));
    rig.server.appendLog = (lease, chunks) => outage.then(() => appendLog(lease, chunks));
    const run = await rig.agent("seq 1000000", { idleTimeoutMs: 1_500 });
    expect(run.result).toMatchObject({ end: "exited", exitCode: 0 });
    expect(run.output()).toHaveLength(6_888_896);
  });

  test.each([
    ["stale", undefined],
    ["interrupted", expect.objectContaining({ kind: "fault", code: "interrupted" })],
  ])("hands in its work when the job is %s", async (reason, result) => {
    const rig = makeRig();
    const run = rig.startAgent("touch work; echo ready; sleep 600");
    await eventually(() => expect(run.output()).toContain("ready"));
    if (reason === "stale") rig.runner.hear({ stale: [run.job.lease], cancelled: [] });
    else rig.runner.interrupt();
    await run.done;
    expect(run.changes()).toEqual(["A work"]);
    expect(run.result).toEqual(result);
  });
});

describe("Claude Code, played by a script", () => {
  const success = readFileSync(new URL("../agents/recordings/claude/success.jsonl", import.meta.url), "utf8");
  const apiKey = { name: "ANTHROPIC_API_KEY", value: "dummy-model-key", isSecret: true };

  function withClaude(script) {
    const rig = makeRig(
      { "success.jsonl": success },
      { environment: (root) => ({ PATH: `${root}/user/bin:/usr/bin:/bin` }) },
    );
    writeFiles(rig.userHome, { "bin/claude": `#!/bin/sh\n${script}\n` });
    const agent = { name: "claude", command: null, model: "opus", budgetUsd: 2.5 };
    return { rig, run: (fields?) => rig.agent("", { agent, ...fields }) };
  }

  test("may be silent in a tool call, and its result counts although it does not exit", async () => {
    const { run } = withClaude('echo "$@" >&2; head -n 3 success.jsonl; sleep 2; tail -n +4 success.jsonl; sleep 600');
    const { result } = await run({ variables: [apiKey], idleTimeoutMs: 1_500 });
    expect(result).toMatchObject({ end: "lingered", promised: true, costUsd: 0.00801 });
    expect(result.stderrTail).toContain("--max-budget-usd 2.5 --model opus");
  });

  test("borrows the machine's login only once its owner agrees, and then only the access token", async () => {
    const { rig, run } = withClaude('env | grep -e token -e TOKEN; ls -A ~; echo "$CLAUDE_CODE_OAUTH_TOKEN" >token');
    const refusal = async () => {
      const { result } = await run();
      expect(result).toMatchObject({ kind: "fault", code: "not_signed_in" });
      return result.message;
    };
    const signIn = (expiresAt) => {
      const claudeAiOauth = { accessToken: "dummy-access-token", expiresAt };
      writeFiles(rig.userHome, { ".claude/.credentials.json": JSON.stringify({ claudeAiOauth }) });
    };
    expect(await refusal()).toContain("--env ANTHROPIC_API_KEY");
    signIn(1);
    expect(hasLogin("claude", rig.machine)).toBe(true);
    expect(await refusal()).toContain("once its owner agrees");
    setLoginShared(rig.dataFolder, "claude", true);
    expect(await refusal()).toContain("expired");
    signIn(Date.now() + 3_600_000);
    const signedIn = await run();
    expect(signedIn.output()).toBe("CLAUDE_CODE_OAUTH_TOKEN=[redacted]\n");
    expect(signedIn.file("token")).toMatch(/^ralph-fleet-\w+$/);
    setLoginShared(rig.dataFolder, "claude", false);
    expect(await refusal()).toContain("once its owner agrees");
  });

  test("that is not installed is a fault which says so", async () => {
    const { rig, run } = withClaude("");
    rig.machine.environment.PATH = `${rig.root}/tools`;
    expect((await run({ sandbox: false })).result).toMatchObject({ kind: "fault", code: "agent_missing" });
  });
});
