import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { createApi } from "@/cli/connection/api";
import { readOwnerToken, readServerFile } from "@/node/home";
import { binPath } from "@/node/package";
import { isRunning, makeRepository, runCli, startProgram, temporaryFolder, waitFor } from "../support";
import { isHealthy, startServerForTest } from "./helpers";
import { ONE_STORY } from "./small-run";

const IDLE_MS = 2_000;

async function startInBackground(idleMs: number, ...args: string[]) {
  const home = temporaryFolder("data");
  const env = { RALPH_FLEET_HOME: home, RALPH_FLEET_IDLE_EXIT_MS: String(idleMs) };
  const command = [binPath, "serve", "--background", "--port", "0", ...args];
  const { child, finished } = startProgram(process.execPath, command, { env });
  onTestFinished(async () => void (child.kill() && (await finished)));
  const { url, pid } = await waitFor(() => readServerFile(home));
  await waitFor(() => isHealthy(url));
  return { home, env, url, pid, finished };
}

test("it stays for a socket but not for its worker, and writes only to its log", async () => {
  const { home, url, pid, finished } = await startInBackground(IDLE_MS);
  const token = readOwnerToken(home);
  const socket = io(url, { auth: { token } });
  await createApi({ url, token }).system.wake.mutate();
  await sleep(2 * IDLE_MS);
  expect([socket.connected, isRunning(pid)]).toEqual([true, true]);
  socket.close();
  expect(await finished).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(readFileSync(join(home, "server.log"), "utf8")).toContain(`is running at ${url}`);
  expect(readServerFile(home)).toBeNull();
});

test("it stays for a run that nobody watches, also when a foreground server asks for the folder", async () => {
  const { env, url, pid, finished } = await startInBackground(IDLE_MS);
  // Keeps it up while the command starts.
  const socket = io(url, { auth: { token: readOwnerToken(env.RALPH_FLEET_HOME) } });
  const cwd = makeRepository({ "prd.json": ONE_STORY });
  const started = await runCli(["run", "--name", "slow", "--agent-command", "sleep 600", "--detach"], { cwd, env });
  expect(started.code, started.stderr).toBe(0);
  socket.close();

  await sleep(2 * IDLE_MS);
  expect((await runCli(["serve", "--port", "0"], { env })).stderr).toContain(`It is process ${pid}`);
  await runCli(["stop", "slow", "--force"], { cwd, env });
  expect((await finished).code).toBe(0);
});

test("when idle, it hands the folder to a foreground server", async () => {
  const { home, finished } = await startInBackground(600_000, "--slots", "0");
  const server = await startServerForTest({ home, slots: 0 });
  expect((await finished).code).toBe(0);
  expect(readServerFile(home)?.pid).toBe(server.pid);
});
