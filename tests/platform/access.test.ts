import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { workerRoutes } from "@/protocol/worker";
import { appRouter } from "@/server/router";
import { ADMIN, connectTo, createAdmin, signIn, startServer } from "../support";
import { queryDatabase, send, startServerForTest, tryToConnect, workerToken } from "./helpers";

const PUBLIC_URL = "https://ralph.example.com";
const lease = randomUUID();
const WORKER_ENDPOINTS = [
  ["POST", workerRoutes.objects(lease)],
  ["PUT", workerRoutes.snapshot(lease, "a".repeat(40))],
  ["PUT", workerRoutes.evidence(lease, 0)],
];
const GIT_ENDPOINTS = [
  ["GET", `/git/${randomUUID()}.git/info/refs?service=git-upload-pack`],
  ["POST", `/git/${randomUUID()}.git/git-upload-pack`],
  ["POST", `/git/${randomUUID()}.git/git-receive-pack`],
];

let server: Awaited<ReturnType<typeof startServer>>;
let cookie: string;

beforeAll(async () => {
  // The user's shell may hold these for an application of their own.
  const foreign = { NEXTAUTH_URL: "http://localhost:3000", NEXTAUTH_SECRET: "theirs" };
  server = await startServer({ slots: 0, env: { RALPH_FLEET_PUBLIC_URL: PUBLIC_URL, ...foreign } });
  await createAdmin(server);
  ({ cookie } = await signIn(server.url));
});
afterAll(() => server.stop());

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const statusOf = async (method: string, path: string, headers = {}) =>
  (await send(server.url, path, { method, headers: { "content-type": "application/json", ...headers } })).status;
const askWhoAmI = (headers) => statusOf("POST", "/api/trpc/account.me", headers);

describe("who gets in", () => {
  test("no procedure answers a stranger, a wrong token or the worker token", async () => {
    const paths = Object.keys(appRouter._def.procedures).map((name) => `/api/trpc/${name}`);
    expect(paths).toContain("/api/trpc/run.start");
    for (const path of paths) {
      const callers = [{}, bearer("wrong"), { cookie: `${cookie}x` }, bearer(workerToken(server.home))];
      const statuses = await Promise.all(callers.map((headers) => statusOf("POST", path, headers)));
      expect(statuses, path).toEqual([401, 401, 401, 403]);
    }
  });

  test.each(WORKER_ENDPOINTS)("%s %s takes the worker token alone", async (method, path) => {
    expect(await statusOf(method, path)).toBe(401);
    expect(await statusOf(method, path, bearer(server.token))).toBe(403);
    expect(await statusOf(method, path, { cookie })).toBe(403);
    expect(await statusOf(method, path, bearer(workerToken(server.home)))).toBeOneOf([400, 404, 409]);
  });

  test.each(GIT_ENDPOINTS)("%s %s challenges a stranger, and takes a token as password", async (method, path) => {
    const basic = { authorization: `Basic ${btoa(`anyone:${server.token}`)}` };
    expect(await send(server.url, path, { method })).toMatchObject({
      status: 401,
      headers: { "www-authenticate": expect.stringMatching(/^Basic/) },
    });
    expect(await statusOf(method, path, bearer(workerToken(server.home)))).toBe(403);
    expect(await statusOf(method, path, basic)).toBe(404);
  });

  test("each socket namespace takes only its own kind of caller", async () => {
    const callers = [
      {},
      { auth: { token: { length: 64 } } },
      { extraHeaders: { cookie } },
      { auth: { token: server.token } },
      { auth: { token: workerToken(server.home) } },
    ];
    const admitted = (namespace: string) =>
      Promise.all(callers.map(async (caller) => (await tryToConnect(server.url + namespace, caller)) === "connected"));
    expect(await admitted("/")).toEqual([false, false, true, true, false]);
    expect(await admitted("/worker")).toEqual([false, false, false, false, true]);
  });

  test.each([
    ["/", "/login"],
    ["/runs/1?tab=diff", "/login?callbackUrl=%2Fruns%2F1%3Ftab%3Ddiff"],
    ["/_next/static/../../runs", "/login?callbackUrl=%2Fruns"],
    ["/login/%2e%2e/runs", "/login?callbackUrl=%2Fruns"],
    ["//example.com/login", "/login?callbackUrl=%2Fexample.com%2Flogin"],
  ])("the page %s sends a stranger to %s", async (path, location) => {
    for (const headers of [{}, bearer(workerToken(server.home))]) {
      expect(await send(server.url, path, { headers })).toMatchObject({ status: 302, headers: { location } });
    }
  });
});

describe("other origins", () => {
  test("a cookie counts only from the server's own pages", async () => {
    expect(await askWhoAmI({ cookie, origin: server.url, "sec-fetch-site": "same-origin" })).toBe(200);
    expect(await askWhoAmI({ cookie, origin: PUBLIC_URL })).toBe(200);
    for (const origin of ["https://example.org", "http://127.0.0.1:3000", "http://ralph.example.com", "null"]) {
      expect(await askWhoAmI({ cookie, origin }), origin).toBe(403);
      expect(await tryToConnect(server.url, { extraHeaders: { cookie, origin } })).toContain("another origin");
      expect(await statusOf("POST", "/api/setup", { origin })).toBe(403);
    }
  });

  test("another site may link to the server, but not embed what it serves", async () => {
    const from = (mode: string) => ({ cookie, "sec-fetch-site": "same-site", "sec-fetch-mode": mode });
    expect(await statusOf("GET", "/api/trpc/account.me", from("navigate"))).toBe(200);
    expect(await statusOf("GET", "/api/trpc/account.me", from("no-cors"))).toBe(403);
    expect(await statusOf("GET", "/socket.io/?EIO=4&transport=polling&j=0", { cookie })).toBe(403);
  });

  test("an unknown host name gets no page, login or set-up, but may carry a token", async () => {
    const host = `rebound.example.org:${server.port}`;
    for (const path of ["/login", "/api/auth/csrf", "/api/setup"]) {
      expect(await statusOf("GET", path, { host, "x-forwarded-host": "ralph.example.com" }), path).toBe(403);
    }
    expect(await askWhoAmI({ host, cookie })).toBe(403);
    expect(await askWhoAmI({ host, ...bearer(server.token) })).toBe(200);
  });
});

describe("signing in", () => {
  test("works under each of the machine's names, whatever the address's case", async () => {
    for (const url of [server.url, `http://localhost:${server.port}`]) {
      const session = await signIn(url, { ...ADMIN, email: " Admin@Example.com " }, { origin: url });
      expect(session.next.origin).toBe(url);
      expect(session.setCookies).toEqual([expect.stringMatching(/HttpOnly; SameSite=Lax$/)]);
      expect((await connectTo(url, { cookie: session.cookie }).account.me.query()).name).toBe(ADMIN.name);
    }
  });

  test("behind a TLS proxy the cookie is secure, and leads to the public address", async () => {
    const session = await signIn(server.url, ADMIN, { origin: PUBLIC_URL });
    expect(session.next.origin).toBe(PUBLIC_URL);
    expect(session.setCookies[0]).toContain("; Secure");
    const { body } = await send(server.url, "/api/auth/providers", { headers: { host: "ralph.example.com" } });
    expect(JSON.parse(body).credentials.callbackUrl).toBe(`${PUBLIC_URL}/api/auth/callback/credentials`);
  });

  test("a wrong password and an unknown account get the same answer", async () => {
    for (const change of [{ password: "wrong" }, { email: "nobody@example.com" }, { email: "\u0000" }]) {
      expect(await signIn(server.url, { ...ADMIN, ...change })).toMatchObject({
        cookie: "",
        error: "CredentialsSignin",
      });
    }
  });

  test("guesses are limited, also side by side, without locking out another address", async () => {
    const guesser = { "x-forwarded-for": "192.0.2.1" };
    const guess = () => signIn(server.url, { ...ADMIN, password: "wrong" }, guesser);
    const errors = (await Promise.all(Array.from({ length: 13 }, guess))).map(({ error }) => error);
    expect(errors.filter((error) => error === "CredentialsSignin")).toHaveLength(10);
    expect(await signIn(server.url, ADMIN, guesser)).toMatchObject({
      cookie: "",
      error: expect.stringMatching(/many/),
    });
    expect((await signIn(server.url, ADMIN, { "x-forwarded-for": "192.0.2.2" })).error).toBeNull();

    // The ten guesses, and only the first of the attempts past the limit.
    const audit = `SELECT action, address, count(*)::int FROM "AuditEntry"
      WHERE address LIKE '192.%' GROUP BY 1, 2 ORDER BY 2`;
    expect(await queryDatabase(server.home, audit)).toEqual([
      { action: "account.sign_in_refused", address: "192.0.2.1", count: 11 },
      { action: "account.signed_in", address: "192.0.2.2", count: 1 },
    ]);
  });

  test("two servers on one host keep separate cookies, and one dies with its account", async () => {
    const other = await startServerForTest({ slots: 0 });
    await createAdmin(other);
    const otherCookie = (await signIn(other.url)).cookie;
    const both = { cookie: `${cookie}; ${otherCookie}` };
    expect(otherCookie.split("=")[0]).not.toBe(cookie.split("=")[0]);
    expect(await askWhoAmI(both)).toBe(200);
    expect(await askWhoAmI({ cookie: otherCookie })).toBe(401);
    expect((await connectTo(other.url, both).account.me.query()).kind).toBe("user");

    await queryDatabase(other.home, 'DELETE FROM "User"');
    await expect(connectTo(other.url, both).account.me.query()).rejects.toThrow("Sign in");
  });
});
