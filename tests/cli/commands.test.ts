import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { homePaths } from "@/node/home";
import { binPath } from "@/node/package";
import { isLoginShared } from "../../worker/agents/login";
import { git, runProgram, startServer, temporaryFolder, waitFor, writeFiles } from "../support";
import { listProcesses } from "../support/processes";
import { AGENT, CLAIM, repositoryFor, SLEEPER, startCli, WORK } from "./fixtures";

let server: Awaited<ReturnType<typeof startServer>>;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function json(args, cwd?, env?) {
  const { code, stdout, stderr } = await server.cli([...args, "--json"], { cwd, env });
  if (!stdout) throw new Error(stderr);
  return { code, progress: stderr, ...JSON.parse(stdout) };
}
const shell = (script) =>
  runProgram("sh", ["-c", script, process.execPath, binPath], { env: { RALPH_FLEET_HOME: server.home } });

test("a run that reaches a limit says so, and the command that it prints completes it", async () => {
  const cwd = repositoryFor("limit", [{}, {}]);
  const first = await json(["run", "--agent-command", AGENT, "--max-iterations", "1"], cwd);
  expect(first).toMatchObject({ code: 1, reasonCode: "iteration_limit", reason: expect.any(String), iterations: 1 });
  expect(git(cwd, "rev-parse", "ralph/limit")).toBe(first.stories[0].commit);
  expect(first.progress).toContain(`${server.url}/runs/${first.id}`);

  for (const args of [["status"], ["list"], ["logs", "limit", "--follow"]])
    expect((await server.cli(args, { cwd })).code).toBe(0);
  expect(await json(["status", "limit"])).toMatchObject({ status: first.status, iterations: 1 });
  expect((await json(["list"])).runs[0]).toMatchObject({ id: first.id, status: first.status });

  const [, advice] = /ralph-fleet (resume .*?) +#/.exec(first.progress);
  const second = await json(advice.split(" "), cwd);
  expect(second).toMatchObject({ code: 0, status: "completed", reason: null, iterations: 2 });
  expect(second.progress).toMatch(/US-2 +done, unverified/);
  expect(git(cwd, "rev-parse", "ralph/limit")).toBe(second.stories[1].commit);
});

test("a dry run shows the selection, the settings and the prompt, and starts nothing", async () => {
  const stories = [{}, {}, {}, { labels: ["ui"] }, {}];
  const cwd = repositoryFor("dry", stories, {
    "s.json": '{ "maxFailures": 7, "maxCostUsd": 1, "checks": [{ "command": "true", "advisory": true }] }',
  });
  const flags = [
    "--story",
    "US-2..US-3",
    "--label",
    "ui",
    "--settings",
    "s.json",
    "--max-cost",
    "2.5",
    "--max-runtime",
    "1h30m",
  ];
  const plan = await json(["run", "--dry-run", "--agent-command", AGENT, ...flags], cwd);
  expect(plan.stories.map(({ id }) => id)).toEqual(["US-2", "US-3", "US-4"]);
  expect(plan.settings).toMatchObject({
    maxFailures: 7,
    maxCostUsd: 2.5,
    maxRuntimeMs: 5_400_000,
    checks: [{ advisory: true }],
  });
  expect(plan.settingSources).toMatchObject({ sandbox: "default", review: "default" });
  expect(plan.firstPrompt).toContain("US-2");
  expect(await server.cli(["status"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no runs yet"),
  });
  expect((await server.cli(["run", "--agent-command", AGENT, "--label", "none"], { cwd })).code).toBe(2);
});

test("--raw gives the agent's bytes but for secrets, and no other output steers the terminal", async () => {
  const cwd = repositoryFor("bytes", [{ title: "Red \u001b[31m\u009b2J" }]);
  const agent = `printf '\\033]0;x\\007\\377\\r\\n'; seq 200000; echo "$NAMED $SHOWN" >&2; ${AGENT}; printf ' '`;
  const flags = ["--verbose", "--env", "NAMED", "--env", "SHOWN=visible", "--check", "echo checking"];
  const run = await server.cli(["run", "--agent-command", agent, ...flags], { cwd, env: { NAMED: "private-value" } });
  const readable = await server.cli(["logs", "bytes", "--story", "US-1"]);
  for (const { stdout } of [run, readable]) expect(stdout).toContain("\n199999\n200000\n");
  for (const { stdout } of [run, readable, await server.cli(["status", "bytes", "--json"])]) {
    expect(stdout.match(/[^\P{Cc}\n]|private-value/u)).toBeNull();
  }

  const numbers = Array.from({ length: 200_000 }, (_, index) => `${index + 1}\n`).join("");
  const expected = Buffer.from(`\x1b]0;x\x07\xff\r\n${numbers}<promise>COMPLETE</promise>\n `, "latin1");
  const raw = await shell('"$0" "$1" logs bytes --raw | sha256sum');
  expect(raw.stdout).toContain(createHash("sha256").update(expected).digest("hex"));
  expect(raw.stderr).toMatch(/^(?!private-value)\S.* visible\n$/);
  expect(await shell('("$0" "$1" logs bytes; echo "exit $?" >&2) | head -n 1')).toMatchObject({ stderr: "exit 0\n" });
});

test("logs --follow follows a detached run until it is stopped", async () => {
  const started = await json(["run", "--agent-command", SLEEPER, "--detach"], repositoryFor("detached"));
  expect(started).toMatchObject({ code: 0, reason: null });
  const logs = startCli(server.home, ["logs", started.id, "--raw", "--follow"]);
  await waitFor(() => logs.seen.stdout === "asleep\n");
  expect(await json(["stop", "detached", "--force"])).toMatchObject({ code: 0, status: "stopped" });
  expect(await logs.finished).toMatchObject({ code: 0, stdout: "asleep\n" });
  expect(await json(["status", "detached"])).toMatchObject({ status: "stopped", reasonCode: "aborted" });
});

test("one Ctrl+C lets the iteration go on, and a second ends it", async () => {
  const cwd = repositoryFor("interrupted");
  const run = startCli(server.home, ["run", "--agent-command", SLEEPER, "--verbose", "--json"], cwd);
  await waitFor(() => /^asleep$/m.test(run.seen.stderr));
  run.child.kill("SIGINT");
  await waitFor(async () => (await server.api.run.get.query({ run: "interrupted" })).run.intent === "stop");
  expect(await json(["status"], cwd)).toMatchObject({ status: "running" });
  run.child.kill("SIGINT");
  const { code, stdout } = await run.finished;
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 1, status: "stopped", reasonCode: "aborted" });
  expect(git(cwd, "rev-parse", "ralph/interrupted")).toBe(git(cwd, "rev-parse", "main"));
});

test("without a terminal a red base is no question, but an exit with the command to go on", async () => {
  const cwd = repositoryFor("red");
  const first = await json(["run", "--agent-command", AGENT, "--check", "test -f US-1.txt"], cwd);
  expect(first).toMatchObject({ code: 1, status: "needs_attention", reasonCode: "red_base", iterations: 0 });
  expect(first.progress).toContain(`resume ${first.id} --red-base repair`);
  expect(first.progress).toContain("This run has landed nothing on the branch ralph/red.");
  expect(await json(["resume", "red", "--red-base", "repair"], cwd)).toMatchObject({ code: 0, status: "completed" });
});

test("takeover brings a running story's work to a new branch, and handback lands the person's commits", async () => {
  const cwd = repositoryFor("mine");
  git(cwd, "branch", "takeover/mine/US-1");
  await json(["run", "--agent-command", SLEEPER, "--detach"], cwd);
  await waitFor(async () => (await server.cli(["logs", "mine"])).stdout.includes("asleep"));
  const { takeover } = await json(["takeover", "mine", "US-1"], cwd);
  expect(git(cwd, "rev-parse", "takeover/mine/US-1")).toBe(git(cwd, "rev-parse", "main"));
  expect(git(cwd, "show", `${takeover.branch}:US-1.txt`)).toBe("US-1");

  git(cwd, "switch", takeover.branch);
  writeFiles(cwd, { "US-1.txt": "By hand" });
  git(cwd, "commit", "--all", "-m", "Finish");
  await json(["handback", "mine", "US-1"], cwd);
  expect(await json(["resume", "mine"], cwd)).toMatchObject({ code: 0, iterations: 1 });
  expect(git(cwd, "show", "ralph/mine:US-1.txt")).toBe("By hand");
});

test("the story controls reach the run", async () => {
  const cwd = repositoryFor("controls", [{}, {}, {}, {}], { "tests/old.test.js": "old" });
  const agent = `case $RALPH_STORY_ID in US-1) rm -f tests/old.test.js;; US-2|US-3) exit 1;; US-4) grep -q Please || exit 1;; esac; ${WORK}; ${CLAIM}`;
  const statuses = async () => (await json(["resume", "controls"], cwd)).stories.map(({ status }) => status);
  const first = await json(
    ["run", "--agent-command", agent, "--check", "true", "--max-story-iterations", "1", "--parallel", "4"],
    cwd,
  );
  expect(first.stories.map(({ status }) => status)).toEqual(["needs_attention", "failed", "failed", "failed"]);
  expect(first.progress).toContain(`ralph-fleet approve ${first.id} US-1`);
  expect((await server.cli(["diff", "--story", "US-1"], { cwd })).stdout).toContain(
    "tests/old.test.js (deleted)\n@@ line 1\n-",
  );

  await json(["reject", "controls", "US-1", "--note", "Keep it"]);
  await waitFor(async () => (await json(["status", "controls"])).stories[0].iterations === 2);
  await waitFor(async () => (await server.cli(["approve", "controls", "US-1"])).code === 0);
  await json(["skip", "controls", "US-2"]);
  await json(["done", "controls", "US-3"]);
  await json(["retry", "controls", "US-4", "--note", "Please"]);
  expect(await statuses()).toEqual(["done", "skipped", "done", "done"]);

  await json(["revert", "controls", "US-4"]);
  await statuses();
  expect(git(cwd, "ls-tree", "--name-only", "ralph/controls")).not.toContain("US-4.txt");
  const { stories } = await json(["follow-up", "controls", "One more thing"]);
  expect((await statuses()).at(-1)).toBe("done");
  expect(git(cwd, "ls-tree", "--name-only", "ralph/controls")).toContain(`${stories.at(-1).id}.txt`);
  expect((await server.cli(["skip", "controls", "US-9"])).code).toBe(2);
});

test("a login is shared only if there is one", async () => {
  const env = { HOME: temporaryFolder(), RALPH_FLEET_HOME: temporaryFolder() };
  const share = (...args) => server.cli(["agent", "share-login", "claude", ...args], { env });
  expect((await share()).code).toBe(2);
  writeFiles(env.HOME, { ".claude/.credentials.json": "{}" });
  expect((await share()).code).toBe(0);
  expect(isLoginShared(env.RALPH_FLEET_HOME, "claude")).toBe(true);
  await share("--revoke");
  expect(isLoginShared(env.RALPH_FLEET_HOME, "claude")).toBe(false);
});

test("a name means this repository's run, although another has a newer one of that name", async () => {
  const [mine, other] = [repositoryFor("twin"), repositoryFor("twin")];
  const start = async (cwd) => (await json(["run", "--agent-command", SLEEPER, "--detach"], cwd)).id;
  const ids = [await start(mine), await start(other)];
  expect((await json(["stop", "twin", "--force"], mine)).id).toBe(ids[0]);
  expect((await json(["status", "twin", "--project-dir", mine])).id).toBe(ids[0]);
  expect(await json(["status", "twin"], temporaryFolder())).toMatchObject({ id: ids[1], reason: null });
  expect((await json(["stop", "twin", "--force"], other)).id).toBe(ids[1]);
});

test("a secret that an agent writes down reaches neither the progress file nor a stored prompt", async () => {
  const cwd = repositoryFor("noted", [{}, {}]);
  const agent = `echo "Use $NAMED" >> progress.txt; echo "key=$NAMED" > "$RALPH_STORY_ID.txt"; ${CLAIM}`;
  const flags = ["--env", "NAMED", "--parallel", "1", "--max-iterations", "2", "--review-agent-command", "true"];
  const env = { NAMED: "private-value" };
  const reviewed = await json(["run", "--agent-command", agent, "--name", "reviewed", ...flags], cwd, env);
  const [, review] = (await server.api.run.jobs.query({ run: reviewed.id })).sort((a, b) => a.startedAt - b.startedAt);
  const prompt = JSON.stringify(await server.api.evidence.prompt.query({ jobId: review.id }));
  expect(prompt).toContain("+key=[redacted]");
  expect(prompt).not.toContain("private-value");

  // A change with the secret in it would not land at all.
  await json(["run", "--agent-command", agent.replace("key=$NAMED", "no key"), "--env", "NAMED"], cwd, env);
  expect(git(cwd, "show", "ralph/noted:progress.txt").match(/^Use .*/gm)).toEqual(["Use [redacted]", "Use [redacted]"]);
});

test("an agent script that was never committed is explained", async () => {
  const cwd = repositoryFor("uncommitted");
  writeFiles(cwd, { "agent.sh": `#!/bin/sh\n${AGENT}` });
  const run = await json(["run", "--agent-command", "./agent.sh", "--max-story-iterations", "1"], cwd);
  expect(run).toMatchObject({ code: 1, reason: expect.stringContaining("the sandbox has only committed files") });
});

test("a worker takes --token out of its command line", async () => {
  const token = readFileSync(homePaths(server.home).workerToken, "utf8").trim();
  const worker = startCli(temporaryFolder(), ["worker", "--url", server.url, "--token", token]);
  onTestFinished(async () => void (worker.child.kill() && (await worker.finished)));
  await waitFor(() => worker.seen.stderr.includes("Connected"));
  const { command } = listProcesses().find(({ pid }) => pid === worker.child.pid);
  expect(command).toContain(`worker --url ${server.url} --token *`);
});
