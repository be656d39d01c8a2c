import { randomUUID } from "node:crypto";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { WORKER_KEY_HEADER } from "@/protocol/fleet";
import { PROTOCOL_VERSION, WORKER_NAMESPACE, workerRoutes } from "@/protocol/worker";
import { describeWorker } from "../../worker/describe";
import { readVitals } from "../../worker/link/vitals";
import { startScenario } from "../engine/scenario";
import { queryDatabase, tryToConnect } from "../platform/helpers";
import { temporaryFolder, waitFor } from "../support";
import { shareFleet } from "./fleet";

const fleet = shareFleet();
const vitals = readVitals(".");
const create = (name, projects = []) => fleet.api.workerToken.create.mutate({ name, projects });
const tryToken = (token) => tryToConnect(fleet.server.url + WORKER_NAMESPACE, { auth: { token } });

/** Speaks the protocol call by call. */
async function greet(token, hello = {}) {
  const socket = io(fleet.server.url + WORKER_NAMESPACE, {
    auth: { token },
    transports: ["websocket"],
    forceNew: true,
  });
  onTestFinished(() => void socket.close());
  const description = await describeWorker(temporaryFolder(), 1, async () => null);
  const greeting = { protocolVersion: PROTOCOL_VERSION, key: randomUUID(), leases: [], isLeaving: false, ...hello };
  const reply = await socket.emitWithAck("hello", { ...greeting, description, vitals });
  const headers = { authorization: `Bearer ${token}`, [WORKER_KEY_HEADER]: greeting.key };
  const statusOf = async (method, path, body) =>
    (await fetch(fleet.server.url + path, { method, headers, body })).status;
  return { key: greeting.key, reply, call: (name, input) => socket.emitWithAck(name, input), statusOf };
}

const fetchObjects = (worker, lease) => worker.statusOf("POST", workerRoutes.objects(lease), '{"haves":[]}');

test("a token comes with a command to paste, and is stored nowhere", async () => {
  const { stdout, stderr } = await fleet.server.cli(["worker", "token", "create", "box"]);
  const [, secret] = /^RALPH_FLEET_WORKER_TOKEN=(\w+) ralph-fleet worker --url 'http:.*'\n$/.exec(stdout);
  expect(stderr).toContain("Other machines cannot reach");
  expect(await tryToken(secret)).toBe("connected");
  const sql = 'SELECT t::text FROM "WorkerToken" t UNION ALL SELECT a::text FROM "AuditEntry" a';
  const stored = JSON.stringify([
    await queryDatabase(fleet.server.home, sql),
    await fleet.api.workerToken.list.query(),
  ]);
  expect(stored).toContain("worker_token.created");
  expect(stored).not.toContain(secret.slice(4));
  await expect(create("box")).rejects.toThrow("already");
  await expect(create("other", ["nowhere"])).rejects.toThrow('There is no project "nowhere"');
});

test("after a rotation the old secret works for its grace, and then not even while connected", async () => {
  const first = await create("box");
  const second = await fleet.api.workerToken.rotate.mutate({ token: "box" });
  expect([await tryToken(first.secret), await tryToken(second.secret)]).toEqual(["connected", "connected"]);
  const worker = await greet(second.secret);
  const third = await fleet.api.workerToken.rotate.mutate({ token: "box", graceMs: 0 });
  expect(await tryToken(second.secret)).toContain("was rotated");
  expect(await fleet.api.worker.list.query({})).toMatchObject([{ connected: false }]);
  await greet(third.secret, { key: worker.key });
  expect(await fleet.api.worker.list.query({})).toMatchObject([{ connected: true }]);
  await fleet.api.workerToken.rotate.mutate({ token: "box", graceMs: 1_000 });
  await waitFor(async () => !(await fleet.api.worker.list.query({}))[0].connected);
});

test("a worker of another version is told which to install", async () => {
  const { reply } = await greet((await create("box")).secret, { protocolVersion: PROTOCOL_VERSION + 1 });
  expect(reply).toMatchObject({ ok: false, message: expect.stringMatching(/Install .* ralph-fleet, \d+\.\d+/) });
});

test("a lease serves only the worker that got it, and only while its token covers the project", async () => {
  const [{ secret }, other] = [await create("shared"), await create("other")];
  const scenario = await startScenario(fleet.server, { stories: ["A"] });
  const holder = await greet(secret);
  const { id: jobId, lease, commit } = (await holder.call("claim", { slot: 0 })).value;
  const chunks = [{ firstLine: 0, lineCount: 1, stream: "stdout", at: 1_700_000_000_123, size: 3 }];
  const output = { logs: [{ lease, chunks }], bytes: Buffer.from("no\n") };
  const oid = "0".repeat(64);
  expect(await fetchObjects(holder, lease)).toBe(200);
  expect(await holder.statusOf("GET", workerRoutes.lfs(lease, oid))).toBe(404);
  expect(await holder.statusOf("GET", `/git/${scenario.input.projectId}.git/info/refs?service=git-upload-pack`)).toBe(
    403,
  );

  for (const [token, key] of [
    [secret, randomUUID()],
    [other.secret, holder.key],
  ]) {
    const neighbour = await greet(token, { key, leases: [lease] });
    expect(neighbour.reply.value.stale).toEqual([lease]);
    expect((await neighbour.call("appendLogs", output)).value).toEqual({ stale: [lease] });
    expect(await fetchObjects(neighbour, lease)).toBe(409);
    expect(await neighbour.statusOf("GET", workerRoutes.lfs(lease, oid))).toBe(409);
    for (const path of [
      workerRoutes.snapshot(lease, commit),
      workerRoutes.lfs(lease, oid),
      workerRoutes.evidence(lease, 0),
    ])
      expect(await neighbour.statusOf("PUT", path, "")).toBe(409);
  }
  expect(await scenario.iterations("A")).toMatchObject([{ status: "running" }]);
  const mixed = { logs: [{ lease: randomUUID(), chunks }, ...output.logs], bytes: Buffer.from("no\nok\n") };
  expect((await holder.call("appendLogs", mixed)).value.stale).toHaveLength(1);
  expect(await holder.call("appendLogs", { ...mixed, bytes: output.bytes })).toMatchObject({ error: "refused" });
  const { lines } = await fleet.api.log.lines.query({ jobId, from: 0, count: 9 });
  expect(lines).toEqual([{ stream: "stdout", text: "ok", at: chunks[0].at }]);

  const elsewhere = await startScenario(fleet.server, { stories: ["A"] });
  await fleet.api.workerToken.limit.mutate({ token: "shared", projects: [elsewhere.input.projectId] });
  expect(await fetchObjects(holder, lease)).toBe(409);
  expect(await holder.statusOf("GET", workerRoutes.lfs(lease, oid))).toBe(409);
  expect(await holder.statusOf("PUT", workerRoutes.snapshot(lease, commit), "")).toBe(403);
  expect((await holder.call("claim", { slot: 0 })).value.projectId).toBe(elsewhere.input.projectId);
});
