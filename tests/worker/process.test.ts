import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Server } from "socket.io";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { COMPLETION_MARKER } from "@/core/claim";
import { WORKER_NAMESPACE } from "@/protocol/worker";
import { freePort, makeRepository, startServer, waitFor } from "../support";
import { startWorker } from "../support/worker";
import { processesWith, uniqueSleep } from "./rig";

let server: Awaited<ReturnType<typeof startServer>>;
beforeAll(async () => {
  server = await startServer({ slots: 0, port: await freePort() });
});
afterAll(() => server.stop());

async function startRun(agentCommand, settings = {}) {
  const story = { id: "US-1", title: "Work", acceptanceCriteria: ["Done"], passes: false };
  const source = makeRepository({ "prd.json": JSON.stringify({ name: "Worker", userStories: [story] }) });
  const project = await server.api.project.add.mutate({ source });
  const prds = [{ path: "prd.json" }];
  await server.api.run.start.mutate({
    projectId: project.id,
    prds,
    settings: { agentCommand, checks: [], ...settings },
  });
  const summary = async () => (await server.api.run.list.query({ projectId: project.id })).runs[0];
  const { id } = await summary();
  return {
    jobs: () => server.api.run.jobs.query({ run: id }),
    output: async () => (await server.cli(["logs", id, "--raw"])).stdout,
    completed: () => waitFor(async () => (await summary()).status === "completed"),
  };
}

const isAsleep = (sleep) => processesWith(sleep).some(({ command }) => command === sleep);

test.each([
  ["SIGINT", true],
  ["SIGKILL", true],
  ["SIGKILL", false],
] as const)("after %s no agent is left, and the next one finds its work (sandbox: %s)", async (signal, sandbox) => {
  const sleep = uniqueSleep();
  const worker = startWorker(server);
  const run = await startRun(`[ -f work ] && echo '${COMPLETION_MARKER}' || { touch work; ${sleep}; }`, { sandbox });
  await waitFor(() => isAsleep(sleep));
  worker.child.kill(signal);
  expect((await worker.finished).code).toBe(signal === "SIGINT" ? 0 : null);
  await waitFor(() => processesWith(sleep).length === 0 && processesWith(`${worker.home}/worker`).length === 0);
  // After an orderly end the work is in the hub, so any machine can go on.
  startWorker(server, signal === "SIGKILL" ? { home: worker.home } : {});
  await run.completed();
  expect(await run.jobs()).toHaveLength(2);
});

test("an agent works on through a restart of the server, and no line is lost or repeated", async () => {
  const sleep = uniqueSleep();
  startWorker(server);
  const run = await startRun(`seq 1000; ${sleep} & wait; seq 1001 500000; touch work; echo '${COMPLETION_MARKER}'`);
  await waitFor(() => isAsleep(sleep));
  await server.kill();
  for (const { pid, command } of processesWith(sleep)) if (command === sleep) process.kill(pid);
  server = await startServer({ slots: 0, home: server.home, port: server.port });
  await run.completed();
  const lines = Array.from({ length: 500_000 }, (_, index) => `${index + 1}\n`).join("");
  expect((await run.output()) === `${lines}${COMPLETION_MARKER}\n`).toBe(true);
  expect(await run.jobs()).toHaveLength(1);
});

test("two workers on one data folder take a folder and an id each", async () => {
  const first = startWorker(server);
  await first.connected();
  await startWorker(server, { home: first.home }).connected();
  expect(existsSync(join(first.home, "worker-2"))).toBe(true);
  expect((await server.api.worker.list.query({})).filter((worker) => worker.connected)).toHaveLength(2);
});

test("a refused token ends the worker with the cause", async () => {
  const { code, stderr } = await startWorker(server, { token: "not-the-token" }).finished;
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/refused this worker.*token/);
});

test("so does a refused version", async () => {
  const port = await freePort();
  const other = new Server(createServer().listen(port, "127.0.0.1"));
  onTestFinished(() => other.close());
  other.of(WORKER_NAMESPACE).on("connection", (socket) => {
    socket.on("hello", (_hello, reply) => reply({ ok: false, error: "refused", message: "Another version." }));
  });
  const { code, stderr } = await startWorker(server, { url: `http://127.0.0.1:${port}` }).finished;
  expect(code).not.toBe(0);
  expect(stderr).toContain("refused this worker: Another version.");
});
