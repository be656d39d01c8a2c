import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { runGit } from "@/server/hub/git";
import {
  git,
  makeRepository,
  requireProgram,
  startServer,
  type TestServer,
  temporaryFolder,
  writeFiles,
} from "../support";
import { byStep, yamlOf } from "./fixtures";

/** An address that takes connections and never answers. */
async function silentRemote() {
  const sockets = [];
  const listener = createServer((socket) => sockets.push(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    listener.close();
  });
  return { url: `http://127.0.0.1:${listener.address().port}/silent.git`, isCalled: () => sockets.length > 0 };
}

test("git's time limit holds although its transport lives on", async () => {
  const { url } = await silentRemote();
  const call = runGit(join(makeRepository(), ".git"), ["ls-remote", url], { timeoutMs: 300 });
  await expect(call).rejects.toThrow("ended by SIGTERM");
});

describe.skipIf(!requireProgram("bwrap"))("a workflow and the world around it", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer({ slots: 1, home: join(temporaryFolder("data"), "A B") });
  });
  afterAll(() => server?.stop());

  async function run(cwd, workflow, agent, ...args) {
    const line = ["run", "--json", "--workflow", workflow, "--agent-command", agent, ...args];
    const { code, stdout, stderr } = await server.cli(line, { cwd });
    expect(code, stderr).toBeLessThan(2);
    return JSON.parse(stdout);
  }

  test("a saved workflow starts at --step, emits from a path with a space, and obeys a reader's STOP", async () => {
    const steps = {
      first: ["no-route-error"],
      second: ["first"],
      look: ["first", "{ralph-request}", { kind: "read" }],
    };
    const text = yamlOf(steps, { request: { file: { path: "ask.md" } } });
    const cwd = makeRepository({ "flow.yaml": text, "ask.md": "No database" });
    expect((await server.cli(["workflow", "save", "flow.yaml"], { cwd })).stdout).toContain("version 1 of own");
    const agent = byStep({ second: "emit loop-route look", look: 'echo "$prompt" > $RALPH_STOP_PATH' });
    expect(await run(cwd, "own", agent, "--step", "second", "--no-sandbox")).toMatchObject({
      status: "stopped",
      iterations: 2,
      reason: "The agent on TASK stopped it: No database",
    });
  });

  test("the last iteration reaches a main branch that moved under it", async () => {
    const cwd = makeRepository({ "PROMPT-build.md": "Build" });
    const origin = temporaryFolder("origin");
    git(origin, "clone", "--bare", cwd, ".");
    git(cwd, "remote", "add", "origin", origin);
    git(cwd, "checkout", "-b", "theirs");
    writeFiles(cwd, { theirs: "" });
    git(cwd, "add", ".");
    git(cwd, "commit", "--message=Theirs");
    git(cwd, "checkout", "main");
    const agent = "touch ours; echo '<promise>COMPLETE</promise>'";
    const { id } = await run(cwd, "build", agent, "--check", "true", "--land-on-main", "--approval", "landing");
    git(cwd, "push", "origin", "theirs:main");
    const status = async () => (await server.api.run.get.query({ run: id })).run.status;
    for (const expected of ["needs_attention", "completed"]) {
      await server.api.story.approve.mutate({ run: id, story: "TASK" });
      await expect.poll(status, { timeout: 60_000 }).toBe(expected);
    }
    expect(git(origin, "ls-tree", "--name-only", "main")).toBe("PROMPT-build.md\nours\ntheirs");
  });

  test("a stop does not wait for a remote that is silent", async () => {
    const cwd = makeRepository({ "PROMPT-build.md": "Build" });
    const remote = await silentRemote();
    git(cwd, "remote", "add", "origin", remote.url);
    const { id } = await run(cwd, "build", "true", "--check", "true", "--push", "--detach");
    await expect.poll(remote.isCalled, { timeout: 60_000 }).toBe(true);
    expect(await server.api.run.stop.mutate({ run: id })).toMatchObject({ status: "stopped", iterations: 0 });
  });
});
