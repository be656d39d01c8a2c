import { readFileSync, readlinkSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { readServerFile } from "@/node/home";
import { descendantsOf, freePort, git, isRunning, temporaryFolder, waitFor } from "../support";
import { CLAIM, repositoryFor, startCli, WORK } from "./fixtures";

const home = temporaryFolder("data");
const cli = (args, cwd?, env?) => startCli(home, args, cwd, env).finished;

afterAll(async () => {
  const server = readServerFile(home);
  if (server) process.kill(server.pid);
  await waitFor(() => !readServerFile(home));
});

test("commands at the same time start one server, which has neither their keys nor their folder", async () => {
  const cwd = repositoryFor("first");
  const env = { SOME_API_KEY: "dummy-key" };
  const results = await Promise.all([
    cli(["doctor", "--json"], cwd, env),
    cli(["list"], cwd, env),
    cli(["list"], cwd, env),
  ]);
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  const { pid, url } = readServerFile(home);
  expect(JSON.parse(results[0].stdout).findings).toContainEqual({
    subject: "server",
    state: "ok",
    text: expect.stringContaining(url),
  });
  expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("dummy-key");
  expect(readlinkSync(`/proc/${pid}/cwd`)).toBe(home);
});

test("run starts a killed server again, with slots for --parallel, and reports each event once", async () => {
  const cwd = repositoryFor("killed");
  // Only the first attempt hangs: the second starts from its snapshot.
  const agent = `if [ ! -f US-1.txt ]; then ${WORK}; echo asleep; sleep 600; fi; ${CLAIM}`;
  const run = startCli(home, ["run", "--agent-command", agent, "--parallel", "17", "--verbose"], cwd);
  await waitFor(() => /^asleep$/m.test(run.seen.stdout));
  process.kill(readServerFile(home).pid, "SIGKILL");
  const { code, stdout } = await run.finished;
  expect(code, stdout).toBe(0);
  expect(stdout).toContain("The server is back.");
  const events = stdout.match(/^(\d\d:\d\d:\d\d .*|asleep)$/gm);
  expect(events).toEqual([...new Set(events)]);
  expect(git(cwd, "show", "ralph/killed:US-1.txt")).toBe("US-1");
  expect((await cli(["doctor"])).stdout).toContain("(17 slots)");
});

test("after the server is killed, reading resumes nothing, and resume does", async () => {
  const cwd = repositoryFor("asleep");
  const agent = `if [ ! -f US-1.txt ]; then ${WORK}; echo asleep; sleep 600; fi; ${CLAIM}`;
  await cli(["run", "--agent-command", agent, "--detach"], cwd);
  await waitFor(async () => (await cli(["logs", "asleep", "--raw"])).stdout === "asleep\n");
  const killed = readServerFile(home).pid;
  const workersOf = (pid) => descendantsOf(pid).filter(({ command }) => command.includes("worker --url"));
  expect(workersOf(killed)).toHaveLength(1);
  process.kill(killed, "SIGKILL");
  await waitFor(() => !isRunning(killed));

  for (const args of [["status"], ["list"], ["doctor"], ["fetch", "asleep"]])
    expect((await cli(args, cwd)).code).toBe(0);
  const logs = startCli(home, ["logs", "asleep", "--raw", "--follow"]);
  await waitFor(() => logs.seen.stderr.includes("waits for `ralph-fleet resume"));
  expect(workersOf(readServerFile(home).pid)).toEqual([]);

  expect(JSON.parse((await cli(["resume", "asleep", "--json"], cwd)).stdout).status).toBe("completed");
  expect(await logs.finished).toMatchObject({ code: 0, stdout: "asleep\n<promise>COMPLETE</promise>\n" });
});

test("doctor names the cause when the server cannot start, and checks the machine all the same", async () => {
  const env = { RALPH_FLEET_DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/none` };
  const { code, stdout } = await startCli(temporaryFolder("data"), ["doctor"], undefined, env).finished;
  expect(code).toBe(1);
  expect(stdout).toMatch(/^problem +server .*Cannot reach the database at RALPH_FLEET_DATABASE_URL/m);
  expect(stdout).toMatch(/^ok +git [\s\S]*^ok +sandbox/m);
});
