import { execFileSync } from "node:child_process";
import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { addPerson } from "../access/team";
import { startScenario } from "../engine/scenario";
import { startServerForTest } from "../platform/helpers";
import { connectTo, createAdmin, requireProgram, signIn, startServer, temporaryFolder, waitFor } from "../support";
import type { TestServer } from "../support/server";
import { addProject, runUntil } from "./runs";

const browserKeys = createECDH("prime256v1");
const keys = { p256dh: browserKeys.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };

/** What a browser does with a push, by RFC 8291. */
function decrypt(body) {
  const [salt, senderKey] = [body.subarray(0, 16), body.subarray(21, 86)];
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), browserKeys.getPublicKey(), senderKey]);
  const secret = hkdfSync(
    "sha256",
    browserKeys.computeSecret(senderKey),
    Buffer.from(keys.auth, "base64url"),
    info,
    32,
  );
  const derive = (label, bytes) =>
    Buffer.from(hkdfSync("sha256", Buffer.from(secret), salt, `Content-Encoding: ${label}\0`, bytes));
  const decipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12)).setAuthTag(
    body.subarray(-16),
  );
  const padded = Buffer.concat([decipher.update(body.subarray(86, -16)), decipher.final()]);
  return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
}

/** A push service on loopback. An endpoint's path is the status with which it answers. */
async function startPushService() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(temporaryFolder("tls"), name));
  const subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "pipe",
  });
  const received = [];
  const service = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    const message = decrypt(await buffer(request));
    if (request.url === "/201") received.push({ ...message, authorization: request.headers.authorization });
    response.writeHead(Number(request.url.slice(1))).end();
  });
  await once(service.listen(0, "127.0.0.1"), "listening");
  return { cert, received, service, endpoint: (status) => `https://127.0.0.1:${service.address().port}/${status}` };
}

describe.skipIf(!requireProgram("openssl") || !requireProgram("bwrap"))("web push", () => {
  let push: Awaited<ReturnType<typeof startPushService>>;
  let server: TestServer;
  let api: TestServer["api"];
  let projectId: string;
  const messagesOf = (run) => push.received.filter(({ path }) => path.includes(run.id));

  beforeAll(async () => {
    push = await startPushService();
    server = await startServer({ env: { NODE_EXTRA_CA_CERTS: push.cert } });
    await createAdmin(server);
    await server.api.notify.allowPrivate.mutate({ hosts: [new URL(push.endpoint(201)).host] });
    api = connectTo(server.url, { cookie: (await signIn(server.url)).cookie });
    projectId = await addProject(server, "Shop");
    await api.push.subscribe.mutate({ endpoint: push.endpoint(201), ...keys });
  });
  afterAll(async () => {
    await server?.stop();
    push?.service.close();
  });

  test("a finished run sends one message, signed with the key that browsers were given", async () => {
    const { publicKey } = await api.push.status.query({ endpoint: null });
    const run = await runUntil(server, "completed", { projectId, name: "login", titles: ["Add", "Add more"] });
    await waitFor(() => messagesOf(run).length > 0);
    expect(messagesOf(run)).toEqual([
      {
        title: "login completed",
        body: expect.stringMatching(/^Shop: /),
        path: `/runs/${run.id}`,
        authorization: expect.stringContaining(`k=${publicKey}`),
      },
    ]);
  });

  test("a held story opens its own page, and is announced once", async () => {
    const run = await runUntil(server, "needs_attention", { projectId, name: "cleanup", titles: ["Delete a test"] });
    await waitFor(() => messagesOf(run).length > 0);
    await api.push.test.mutate({ endpoint: push.endpoint(201) });
    expect(messagesOf(run)).toMatchObject([{ title: "cleanup needs you", path: `/runs/${run.id}/stories/US-1` }]);
  });

  test("only a project's own people are told of its runs", async () => {
    const other = await addProject(server, "Other");
    const viewer = await addPerson(server, "viewer", { roles: { [other]: "viewer" } });
    // The browser passes from the admin to the viewer.
    await viewer.api.push.subscribe.mutate({ endpoint: push.endpoint(201), ...keys });
    const hidden = await runUntil(server, "completed", { projectId, name: "hidden", titles: ["Add"] });
    const shown = await runUntil(server, "completed", { projectId: other, name: "shown", titles: ["Add"] });
    await waitFor(() => messagesOf(shown).length > 0);
    expect(messagesOf(hidden)).toEqual([]);
    await api.push.subscribe.mutate({ endpoint: push.endpoint(201), ...keys });
  });

  test("a device is told only of the projects and topics that were chosen for it", async () => {
    const endpoint = push.endpoint(201);
    const chosen = await addProject(server, "Chosen");
    const interests = { projectIds: [chosen], topics: ["attention" as const] };
    await api.push.choose.mutate({ endpoint, ...interests });
    expect(await api.push.status.query({ endpoint })).toMatchObject({ interests });
    const held = { name: "held", titles: ["Delete a test"] };
    const untold = await Promise.all([
      runUntil(server, "needs_attention", { ...held, projectId }),
      runUntil(server, "completed", { projectId: chosen, name: "fine", titles: ["Add"] }),
    ]);
    const told = await runUntil(server, "needs_attention", { ...held, projectId: chosen });
    await waitFor(() => messagesOf(told).length > 0);
    expect(untold.flatMap(messagesOf)).toEqual([]);
    await expect(api.push.choose.mutate({ endpoint, projectIds: ["none"] })).rejects.toThrow("no such project");
    await expect(api.push.choose.mutate({ endpoint: push.endpoint(204) })).rejects.toThrow("not subscribed");
  });

  test.each([
    [410, false],
    [500, true],
  ])("after a %i from the push service, subscribed is %s", async (status, subscribed) => {
    const endpoint = push.endpoint(status);
    await api.push.subscribe.mutate({ endpoint, ...keys });
    await expect(api.push.test.mutate({ endpoint })).rejects.toThrow("did not take the message");
    expect(await api.push.status.query({ endpoint })).toMatchObject({ subscribed });
  });

  test("a subscription needs https, real keys and an account", async () => {
    const endpoint = push.endpoint(202);
    await expect(api.push.subscribe.mutate({ ...keys, endpoint: endpoint.replace("https", "http") })).rejects.toThrow(
      "https address",
    );
    await expect(api.push.subscribe.mutate({ ...keys, endpoint, auth: "AAAA" })).rejects.toThrow("16 bytes");
    await expect(server.api.push.subscribe.mutate({ ...keys, endpoint })).rejects.toThrow("belong to an account");
  });

  test("a device that unsubscribed is forgotten", async () => {
    const endpoint = push.endpoint(201);
    await api.push.unsubscribe.mutate({ endpoint });
    await expect(api.push.test.mutate({ endpoint })).rejects.toThrow("not subscribed");
  });

  test("a run that no worker can take says so", async () => {
    const env = { NODE_EXTRA_CA_CERTS: push.cert, RALPH_FLEET_LEASE_MS: "1000" };
    const alone = await startServerForTest({ slots: 0, env });
    await createAdmin(alone);
    await alone.api.notify.allowPrivate.mutate({ hosts: [new URL(push.endpoint(201)).host] });
    const admin = connectTo(alone.url, { cookie: (await signIn(alone.url)).cookie });
    await admin.push.subscribe.mutate({ endpoint: push.endpoint(201), ...keys });
    const { run } = await startScenario(alone, { stories: ["A"] });
    expect(await waitFor(() => messagesOf({ id: run })[0])).toMatchObject({
      title: "demo has no worker",
      body: expect.stringContaining("No worker is connected."),
    });
  });
});
