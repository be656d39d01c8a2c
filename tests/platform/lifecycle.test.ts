import { spawn } from "node:child_process";
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readServerFile } from "@/node/home";
import { binPath } from "@/node/package";
import {
  createAdmin,
  descendantsOf,
  findDescendant,
  isRunning,
  runCli,
  signIn,
  startProgram,
  startServer,
  temporaryFolder,
  waitFor,
} from "../support";
import { isHealthy, POSTGRES, startServerForTest, WORKER, workerToken } from "./helpers";

describe("a running server", () => {
  let server: Awaited<ReturnType<typeof startServer>>;

  beforeAll(async () => {
    const home = temporaryFolder("data");
    chmodSync(home, 0o755);
    const usersOwn = { DATABASE_URL: "postgres://127.0.0.1:1/app", REDIS_URL: "redis://127.0.0.1:1" };
    server = await startServer({ home, env: { ...usersOwn, PGPORT: "1", PGSSLMODE: "require", PGDATA: "/absent" } });
  });
  afterAll(() => server.stop());

  test("is healthy with its own database and worker, whatever the user's shell holds", async () => {
    expect(await isHealthy(server.url)).toBe(true);
    expect(await server.api.system.status.query()).toMatchObject({
      publicUrl: `http://127.0.0.1:${server.port}`,
      database: { kind: "embedded", version: expect.stringMatching(/^17\./), problem: null },
      queue: { kind: "postgres", problem: null },
      connectedWorkers: 1,
    });
  });

  test("keeps its folder and its tokens from other users", () => {
    const modeOf = (name: string) => statSync(join(server.home, name)).mode & 0o777;
    expect([".", "owner-token", "worker-token", "secret-key"].map(modeOf)).toEqual([0o700, 0o600, 0o600, 0o600]);
    expect(JSON.stringify(descendantsOf(server.pid))).not.toContain(workerToken(server.home));
  });

  test("turns a second server on its folder away", async () => {
    const { code, stderr } = await server.cli(["serve", "--port", "0"]);
    expect(code).not.toBe(0);
    expect(stderr).toContain(`is using the data folder ${server.home}. It is process ${server.pid}, at ${server.url}`);
    expect(readServerFile(server.home)?.pid).toBe(server.pid);
  });

  test("makes a server on its port say so", async () => {
    const { code, stderr } = await runCli(["serve", "--port", String(server.port)]);
    expect(code).not.toBe(0);
    expect(stderr).toContain(`Port ${server.port} is in use`);
    expect(stderr).not.toContain("    at ");
  });

  test.each([
    ["its worker", WORKER],
    ["its Postgres", POSTGRES],
  ])("starts %s again after a kill", async (_, pattern) => {
    const killed = findDescendant(server.pid, pattern);
    process.kill(killed, "SIGKILL");
    await waitFor(() => findDescendant(server.pid, pattern) !== killed);
    await waitFor(() => isHealthy(server.url));
    expect(await server.api.project.list.query()).toEqual([]);
  });
});

test("Ctrl+C stops the worker, then Postgres, and leaves nothing behind", async () => {
  const home = temporaryFolder("data");
  const env = { RALPH_FLEET_HOME: home };
  const { child, seen, finished } = startProgram(process.execPath, [binPath, "serve", "--port", "0"], {
    env,
    detached: true,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await waitFor(() => seen.stdout.includes("is running at"));
  const started = descendantsOf(child.pid);
  const [worker, postgres] = [WORKER, POSTGRES].map((pattern) => findDescendant(child.pid, pattern));

  // A worker that is slow to leave, as one with snapshots to hand in is.
  process.kill(worker, "SIGSTOP");
  onTestFinished(() => void (isRunning(worker) && process.kill(worker, "SIGKILL")));
  process.kill(-child.pid, "SIGINT");
  await waitFor(() => seen.stdout.includes("Stopping"));
  const { url } = readServerFile(home);
  expect(await isHealthy(url)).toBe(false);
  expect(await (await fetch(`${url}/api/setup`)).json()).toMatchObject({ needed: true });
  expect(isRunning(postgres)).toBe(true);
  process.kill(worker, "SIGCONT");

  expect(await finished).toMatchObject({ code: 0, stderr: "" });
  expect(started.filter(({ pid }) => isRunning(pid))).toEqual([]);
  expect(readServerFile(home)).toBeNull();
  expect(existsSync(join(home, "postgres/postmaster.pid"))).toBe(false);
});

describe("after SIGKILL, in a folder whose path is too long for a socket", () => {
  let home: string;

  beforeAll(async () => {
    home = join(temporaryFolder(), "a long name, with a comma and ümlauts ".repeat(4).trim());
    const server = await startServer({ home, slots: 0 });
    await createAdmin(server);
    await server.stop();
  });

  async function expectRestartToWork() {
    const { url } = await startServerForTest({ home, slots: 0 });
    expect((await signIn(url)).error).toBeNull();
  }

  /** Ends the shell that would shut Postgres down behind the server. */
  function cutPostgresLoose(serverPid: number) {
    process.kill(findDescendant(serverPid, /read _/), "SIGKILL");
    return findDescendant(serverPid, POSTGRES);
  }

  test("the worker and Postgres leave by themselves", async () => {
    const server = await startServerForTest({ home });
    const started = descendantsOf(server.pid);
    await server.kill();
    await waitFor(() => !started.some(({ pid }) => isRunning(pid)));
    await expectRestartToWork();
  });

  test("an orphaned Postgres is replaced", async () => {
    const server = await startServerForTest({ home, slots: 0 });
    const orphan = cutPostgresLoose(server.pid);
    await server.kill();
    expect(isRunning(orphan)).toBe(true);
    await expectRestartToWork();
    expect(isRunning(orphan)).toBe(false);
  });

  test("a process that has since got the old pids is left alone", async () => {
    const server = await startServerForTest({ home, slots: 0 });
    const postgres = cutPostgresLoose(server.pid);
    await server.kill();
    process.kill(postgres, "SIGKILL");
    const bystander = spawn("sleep", ["600"]);
    onTestFinished(() => void bystander.kill());
    for (const file of ["server.json", "postgres/postmaster.pid", "postgres/.s.PGSQL.5432.lock"]) {
      writeFileSync(join(home, file), readFileSync(join(home, file), "utf8").replace(/\d+/, String(bystander.pid)));
    }
    await expectRestartToWork();
    expect(isRunning(bystander.pid)).toBe(true);
  });
});

test("of several servers started at once on one folder, one runs", async () => {
  const home = temporaryFolder("data");
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => startServerForTest({ home, slots: 0 })));
  const refusals = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason.message] : []));
  expect(refusals).toEqual([1, 2].map(() => expect.stringContaining("Another Ralph Fleet server")));
});
